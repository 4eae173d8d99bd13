"""The SQLite database. docs/database.md describes it."""
