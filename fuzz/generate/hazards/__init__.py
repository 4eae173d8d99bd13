"""Hazards: the near forms that a fold also matches, and that its author may have forgotten.

Each is a function that lists variants of a case. A variant may be ill typed, since `apply.py` throws those out.
"""
