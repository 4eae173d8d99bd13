"""The targets: `opt`, and each back end with the facts that belong to it."""
