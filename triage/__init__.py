"""Turn failures into findings that a person can act on."""
