"""Read the functions that a campaign starts from: the built-in corpus, the user's files and LLVM's tests."""
