"""Find, run and read LLVM's tools."""
