"""The five folds, a file each."""
