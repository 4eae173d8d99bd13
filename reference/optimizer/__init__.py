"""The reference optimizer: five folds, and the analyses that they need."""
