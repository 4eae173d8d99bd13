"""Aim a run at some of LLVM's functions: those that match `--focus`, or that `--patch` changes."""
