"""Mutators: each lists the near forms that a fold also matches, and that its author may have forgotten.

A form may be ill typed, since `variants.py` throws those out. `table.py` lists them all.
"""
