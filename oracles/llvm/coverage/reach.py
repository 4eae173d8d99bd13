"""How many blocks of each of LLVM's functions were reached."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from oracles.llvm.coverage.addresses import shared, union
from oracles.llvm.coverage.image import Addresses, Image


@dataclass(frozen=True)
class Reach:
    """One function of LLVM's source, with its clones and its cold part."""

    function: str
    file: str
    blocks: Addresses
    reached: Addresses

    def as_json(self) -> dict[str, object]:
        return {"function": self.function, "file": self.file, "blocks": len(self.blocks), "reached": len(self.reached)}


def by_function(image: Image, blocks: Addresses, reached: Addresses) -> list[Reach]:
    """The functions that hold the sorted `blocks`, in order of file and name."""
    if not len(blocks):
        return []
    owners = image.functions_at(blocks)
    parts: dict[tuple[str, str], list[Addresses]] = {}
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    for function, own in zip(owners[starts].tolist(), np.split(blocks, starts[1:]), strict=True):
        parts.setdefault((image.file(function), image.name(function)), []).append(own)
    whole = ((file, name, union(parts[file, name])) for file, name in sorted(parts))
    return [Reach(name, file, own, shared(own, reached)) for file, name, own in whole]


def by_file(functions: Iterable[Reach]) -> dict[str, tuple[int, int]]:
    """For each source file, its blocks that were reached and its blocks in all."""
    totals: dict[str, tuple[int, int]] = {}
    for each in functions:
        reached, blocks = totals.get(each.file, (0, 0))
        totals[each.file] = (reached + len(each.reached), blocks + len(each.blocks))
    return totals
