"""A strategy for each of the five folds.

Each builds code that the fold matches or, some of the time, a near miss that the fold must leave alone.
"""
