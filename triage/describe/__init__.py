"""Make the row of a reduced failure: its columns, its title and its impact."""
