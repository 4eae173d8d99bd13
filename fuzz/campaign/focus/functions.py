"""What a focus names, and the functions of that name in a build's symbol table."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

from fuzz.patches.patch import Changed
from oracles.llvm.coverage.image import Image

# The words of a name in camel case. A shorter one would occur in any name.
_WORD = re.compile(r"[A-Z]*[a-z]{3,}")
# A function that is static or in an anonymous namespace may have a namesake in another file.
_INTERNAL = re.compile(r"^_ZZ?L|_GLOBAL__N_")


@dataclass(frozen=True)
class Focus:
    patterns: tuple[str, ...] = ()
    changed: tuple[Changed, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.patterns or self.changed)

    def likeness_of(self, test: str) -> int:
        """How many words of the focus are in the name of a test file. LLVM names both after what they fold."""
        name = PurePosixPath(test).stem.lower()
        return sum(word in name for word in self._words)

    @cached_property
    def _words(self) -> set[str]:
        names = [*self.patterns, *(f"{each.name.rpartition('::')[2]} {each.file}" for each in self.changed)]
        return {word.lower() for word in _WORD.findall(" ".join(names))}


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
def functions_for(image: Image, file: str, name: str) -> list[int]:
    """The function that a source file defines under this name, with its overloads and its lambdas."""
    # Template arguments are dropped from the names, so that a helper instantiated for a lambda does not match.
    declared = re.compile(rf"(?:^|::| ){re.escape(name)}(?:\[abi:\w+\])?\(")
    candidates = image.functions_named(name.rpartition("::")[2]) if name else []
    named = [each for each in candidates if declared.search(_without_templates(image.name(each)))]
    # A header has no entry in the symbol table, and the file of a global function is only a guess.
    elsewhere = [each for each in named if not file.endswith(".cpp") or not _INTERNAL.search(image.symbol(each))]
    return [each for each in named if image.file(each) == file] or elsewhere


def _without_templates(name: str) -> str:
    while (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
        name = shorter
    return name
