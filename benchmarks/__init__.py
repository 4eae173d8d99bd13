"""Measurements. docs/benchmarks.md has their methods and figures."""
