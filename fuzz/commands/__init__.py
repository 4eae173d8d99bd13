"""The `fuzz` command, with a file for each subcommand."""
