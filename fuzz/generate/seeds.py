"""Read a corpus: functions to replay and mutate, and modules that can only be tried as they are."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from oracles.llvm.toolchain import Toolchain
from oracles.modules.examine import rejection
from oracles.modules.run_lines import RunLine
from oracles.modules.source import Source, read_text, source_of
from reference.errors import InvalidIR
from reference.ir.edit import name_callees_by_type, tidy_names
from reference.ir.function import Function

LARGEST_SEED = 40


class Use(StrEnum):
    """What became of a function of the corpus."""

    SEED = "used as a seed"
    UNSUPPORTED = "tried only for crashes: unsupported"
    TOO_LARGE = f"tried only for crashes: over {LARGEST_SEED} instructions"
    EMPTY = "skipped: no instruction"
    REPEATED = "skipped: the same as another seed"
    REJECTED = "skipped: no use as a seed, and its file cannot be tried as it is"


class Seed(NamedTuple):
    function: Function
    # These are its file's, less the RUN lines under which values cannot be judged.
    triple: str
    run_lines: tuple[RunLine, ...]


class ModuleSeed(NamedTuple):
    """A file for `try_module`, under each target's own flags and under those of its RUN lines."""

    path: str
    text: str
    run_lines: tuple[RunLine, ...]


@dataclass
class Corpus:
    seeds: list[Seed] = field(default_factory=list)
    # Every file that LLVM accepts, since a crash may need what a seed leaves out, such as its layout or metadata.
    modules: list[ModuleSeed] = field(default_factory=list)
    functions: Counter[Use] = field(default_factory=Counter)
    # The files that gave nothing because they are not IR, each with its first error.
    invalid: dict[Path, InvalidIR] = field(default_factory=dict)


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        inside = (each for each in path.rglob("*") if each.suffix.lower() in (".ll", ".bc") and each.is_file())
        yield from sorted(inside) if path.is_dir() else [path]


def load_corpus(paths: Sequence[Path], toolchain: Toolchain, *, with_modules: bool = True) -> Corpus:
    """`paths` are files and folders. Without modules, LLVM is asked only about the files that we cannot read."""
    corpus = Corpus()
    seen: set[Seed] = set()
    for path in files_in(paths):
        try:
            source = source_of(read_text(path, toolchain.name), toolchain)
        except InvalidIR as error:
            corpus.invalid[path] = error
            continue
        accepted = (with_modules or source.error is not None) and not rejection(toolchain, source.text)
        if source.error and not accepted:
            corpus.invalid[path] = source.error
            corpus.functions.update(Use.REJECTED for _ in source.module.names)
            continue
        as_module = with_modules and accepted and bool(source.module.names)
        if as_module:
            corpus.modules.append(ModuleSeed(str(path), source.text, source.run_lines))
        corpus.functions.update(_take_seeds(source, corpus.seeds, seen, as_module=as_module))
    return corpus


def _take_seeds(source: Source, seeds: list[Seed], seen: set[Seed], *, as_module: bool) -> Iterator[Use]:
    judged = tuple(line for line in source.run_lines if line.judges_values)
    for name in source.module.names:
        function = source.module.functions.get(name)
        if function is None:
            yield Use.UNSUPPORTED if as_module else Use.REJECTED
        elif function.size > LARGEST_SEED:
            yield Use.TOO_LARGE if as_module else Use.REJECTED
        elif not function.size:
            yield Use.EMPTY
        else:
            seed = Seed(tidy_names(name_callees_by_type(function)), source.module.triple, judged)
            yield Use.REPEATED if seed in seen else Use.SEED
            if seed not in seen:
                seen.add(seed)
                seeds.append(seed)
