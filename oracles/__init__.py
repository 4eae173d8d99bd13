"""Ask LLVM, and judge its answer."""
