"""Decide which failures share a cause, and name that cause."""
