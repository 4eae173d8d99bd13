"""Oracles for missed folds. Each fault that they report comes with a proved witness."""
