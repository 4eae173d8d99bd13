"""What IR means and what it should become. Pure: no process, file or database."""

from reference.api import fold, parse, verify
from reference.errors import InvalidIR

__all__ = ["InvalidIR", "fold", "parse", "verify"]
