"""Make a failing function as small and as plain as it can be."""
