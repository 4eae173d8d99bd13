"""Oracles for missed folds. Each report comes with a witness: a cheaper function, proved to refine the source."""
