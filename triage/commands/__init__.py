"""The `triage` command, with a file for each subcommand."""
