"""A strategy for each of the five folds."""
