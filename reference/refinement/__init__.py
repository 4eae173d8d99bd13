"""Decide whether a target refines its source, and explain it where it does not."""
