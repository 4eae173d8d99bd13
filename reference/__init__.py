"""What IR means and what it should become. Pure: no process, file or database."""

from importlib import import_module
from typing import TYPE_CHECKING

from reference.errors import InvalidIR

__all__ = ["InvalidIR", "fold", "parse", "verify"]

if TYPE_CHECKING:
    from reference.api import fold, parse, verify
else:

    def __getattr__(name: str) -> object:
        """Loads the calls on first use, so that a command such as `triage list` does not wait for NumPy and Z3."""
        if name in __all__:
            return getattr(import_module("reference.api"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
