"""The source lines of LLVM's machine code, in a build that has line tables."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from oracles.llvm import process
from oracles.llvm.coverage.blocks import instructions_in_blocks
from oracles.llvm.coverage.image import Image

_FRAME = re.compile(r"^(.+):(\d+):\d+$", re.MULTILINE)


class Line(NamedTuple):
    file: str
    number: int


class Located(NamedTuple):
    """An instruction with its own line, and then that of each call by which it was inlined."""

    address: int
    block: int
    function: int
    lines: tuple[Line, ...]


def located(image: Image, symbolizer: str, functions: Iterable[int]) -> list[Located]:
    """The instructions of these functions. There are none if `llvm-symbolizer` cannot read the tables."""
    places = [(x.ip, block, function) for function in functions for block, x in instructions_in_blocks(image, function)]
    command = [symbolizer, f"--obj={image.path}", "--basenames", "--functions=none"]
    finished = process.run(command, "".join(f"{address:#x}\n" for address, _, _ in places).encode())
    answers = finished.output.decode(errors="replace").split("\n\n")[:-1]
    if not finished.ok or len(answers) != len(places):
        return []
    frames = (tuple(Line(file, int(number)) for file, number in _FRAME.findall(answer)) for answer in answers)
    return [Located(*place, lines) for place, lines in zip(places, frames, strict=True)]
