"""The machines that run linked programs, with a file for each emulator."""
