"""Print text, JSON and plain tables safely."""

import json
import re
import sys
from collections.abc import Iterator, Sequence

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Notes and tool output must not be able to steer the terminal."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def plural(count: int, noun: str) -> str:
    return noun if count == 1 else f"{noun}s"


def table(headings: Sequence[str], rows: Sequence[Sequence[str | int]], width: int = 0) -> Iterator[str]:
    """Numbers are aligned to the right. With a `width`, the last column is cut to fit it."""
    cells = [[_cell_text(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    pads = [str.rjust if isinstance(cell, int) else str.ljust for cell in (rows[0] if rows else headings)]
    for row in cells:
        line = "  ".join(pad(cell, size) for pad, cell, size in zip(pads, row, widths, strict=True)).rstrip()
        yield cut(line, width)


def cut(line: str, width: int) -> str:
    return line[: width - 1] + "…" if 0 < width < len(line) else line


def _cell_text(cell: str | int) -> str:
    return f"{cell:,}" if isinstance(cell, int) else printable(cell).replace("\n", " ")
