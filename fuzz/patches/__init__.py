"""Read a patch of llvm-project: the code that it changes, and its tests."""
