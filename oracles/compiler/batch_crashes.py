"""Crashes of a whole batch that none of its functions shows alone. They are no function's verdict, so they go here."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from oracles.failure import ModuleFailure

_SEEN: ContextVar[list[ModuleFailure] | None] = ContextVar("batch crashes", default=None)


@contextmanager
def collected() -> Iterator[list[ModuleFailure]]:
    """The crashes of all batches inside the block."""
    seen: list[ModuleFailure] = []
    token = _SEEN.set(seen)
    try:
        yield seen
    finally:
        _SEEN.reset(token)


def note(failure: ModuleFailure) -> None:
    if (seen := _SEEN.get()) is not None:
        seen.append(failure)
