"""The two ways in which IR is refused."""


class InvalidIR(Exception):
    """Malformed or ill-typed IR, or IR past a limit. Lines and columns count from 1."""

    def __init__(self, message: str, line: int = 0, column: int = 0) -> None:
        super().__init__(f"{line}:{column}: {message}" if line else message)
        self.message, self.line, self.column = message, line, column


class Unsupported(Exception):
    """Valid IR outside the supported subset. The message names the construct."""
