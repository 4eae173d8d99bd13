"""Keep the smallest function that reaches each block of LLVM, and try the hazards on it."""
