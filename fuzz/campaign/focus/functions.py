"""Find the functions of a focus in a build's symbol table."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oracles.llvm.coverage.addresses import union
from oracles.llvm.coverage.blocks import blocks_in
from oracles.llvm.coverage.image import Addresses, Image
from oracles.llvm.coverage.reach import Reach, by_function


class Changed(NamedTuple):
    """A C++ function that a patch changes. Its name is qualified only as far as the source qualifies it."""

    file: str
    name: str


@dataclass(frozen=True)
class Focus:
    patterns: tuple[str, ...] = ()
    changed: tuple[Changed, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.patterns or self.changed)

    def functions(self, image: Image) -> list[int]:
        matching = [function for pattern in self.patterns for function in functions_matching(image, pattern)]
        return sorted({*matching, *(function for each in self.changed for function in _functions_for(image, each))})

    def files(self, image: Image) -> set[str]:
        return {image.file(function) for function in self._aimed_at(image)}

    def blocks(self, image: Image) -> Addresses:
        return _blocks_of(image, self._aimed_at(image))

    def _aimed_at(self, image: Image) -> list[int]:
        """If every changed function was inlined, its code is somewhere in its file."""
        return self.functions(image) or [each for file, _ in self.changed for each in image.functions_in(file)]

    def absent(self, images: list[Image]) -> list[Changed]:
        """The changed functions that have no symbol: they were inlined, or this build lacks the patch."""
        return [each for each in self.changed if not any(_functions_for(image, each) for image in images)]

    def reach(self, reached: Mapping[Image, Addresses]) -> list[Reach]:
        """A static build has a function in both `opt` and `llc`, and the one that reached more of it counts."""
        rows = [
            row
            for image, blocks in reached.items()
            for row in by_function(image, _blocks_of(image, self.functions(image)), blocks)
        ]
        best = {(row.file, row.function): row for row in sorted(rows, key=lambda row: len(row.reached))}
        return [best[key] for key in sorted(best)]


def matcher(pattern: str) -> Callable[[str], bool]:
    """A demangled name is full of brackets and stars, so text that is pasted as it stands matches too."""
    try:
        expression = re.compile(pattern)
    except re.error:
        return lambda text: pattern in text
    return lambda text: pattern in text or expression.search(text) is not None


@lru_cache(maxsize=64)
def functions_matching(image: Image, pattern: str) -> list[int]:
    """The functions whose demangled name or source file matches."""
    matches = matcher(pattern)
    files = {number for number, file in enumerate(image.file_names) if matches(file)}
    return [each for each, file in enumerate(image.files.tolist()) if file in files or matches(image.name(each))]


@lru_cache(maxsize=1024)
def _functions_for(image: Image, changed: Changed) -> list[int]:
    """The function, its overloads and its lambdas."""
    last = changed.name.rpartition("::")[2]
    # Template arguments are dropped from the names, so that a helper instantiated for a lambda does not match.
    declared = re.compile(rf"(?:^|::| ){re.escape(changed.name)}(?:\[abi:\w+\])?\(")
    named = [each for each in image.functions_named(last) if declared.search(_without_templates(image.name(each)))]
    # A header has no entry in the symbol table, and the file of a global function is only a guess.
    return [each for each in named if image.file(each) == changed.file] or named


def _without_templates(name: str) -> str:
    while (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
        name = shorter
    return name


def _blocks_of(image: Image, functions: list[int]) -> Addresses:
    blocks = union(blocks_in(image, (file,)) for file in {image.file(function) for function in functions})
    return blocks[np.isin(image.functions_at(blocks), functions)]
