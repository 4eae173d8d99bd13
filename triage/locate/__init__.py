"""Find the functions of LLVM that a fault lies in."""
