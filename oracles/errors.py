"""The error that stands for a problem which the user can mend."""


class ToolError(Exception):
    """A tool is missing or refuses its options. The message names the cause and the remedy."""
