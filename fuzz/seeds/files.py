"""What one file of IR gives a campaign: functions to mutate, and the flags that it is meant for."""

import json
import re
from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from fuzz.generate.mutators.variants import LARGEST_CASE
from fuzz.seeds.cutting import is_kernel, pieces_of
from oracles.differential.routines import REFUSED
from oracles.llvm.toolchain import Toolchain
from oracles.modules.examine import rejection
from oracles.modules.outline import Outline
from oracles.modules.run_lines import RunLine
from oracles.modules.source import Source, source_of
from oracles.targets.flags import values_of
from oracles.targets.opt import OPT
from reference.errors import InvalidIR
from reference.ir.edit import name_callees_by_type
from reference.ir.function import Function
from reference.syntax.dialect import expressible, features_of
from reference.syntax.tokens import name_of
from triage.store.catalogue import Code

_COMMENT = re.compile(r"^[ \t]*;.*", re.MULTILINE)
# A module of more characters would take a job many seconds.
_MOST_UNMODELLED = 300_000


class Use(StrEnum):
    """What became of a function."""

    SEED = "used as a seed"
    UNSUPPORTED = "tried only for crashes: unsupported"
    TOO_LARGE = f"tried only for crashes: over {LARGEST_CASE} instructions"
    CUT = "cut into loops and slices"
    EMPTY = "skipped: no instruction"
    REPEATED = "skipped: the same as another seed"
    REJECTED = "skipped: no use as a seed, and its file cannot be tried as it is"
    FOREIGN = "skipped: a toolchain lacks its IR"
    INVALID_FILE = "skipped: a file that is not valid IR"


class FileSeed(NamedTuple):
    name: str
    code: Code
    # What a toolchain needs in order to read it.
    features: frozenset[str]
    # How often the file has it, and whether it was cut out of the function of that name.
    times: int = 1
    is_piece: bool = False


class SeedFile(NamedTuple):
    path: str
    seeds: tuple[FileSeed, ...] = ()
    run_lines: tuple[RunLine, ...] = ()
    triple: str = ""
    # The functions that are no seeds, by the reason.
    left_out: tuple[tuple[Use, int], ...] = ()
    # Whether it is to be tried as it is written too, since a crash may need what a seed leaves out.
    is_module: bool = False
    # Why it is not IR, with the place, if it is not.
    error: str = ""
    # Whether a compiler made it from a program.
    is_compiled: bool = False
    # For a test of a back end, the text and the names of the functions that only the differential oracle may judge.
    unmodelled: tuple[str, list[str]] | None = None

    @staticmethod
    def invalid(path: str, error: InvalidIR) -> "SeedFile":
        place = f":{error.line}:{error.column}" if error.line else ""
        return SeedFile(path, left_out=((Use.INVALID_FILE, 1),), error=f"{path}{place}: {error.message}")

    def judged_run_lines(self) -> list[RunLine]:
        """Those under which values can be judged. We print no triple, so the file's goes into the flags of `opt`."""
        aimed = []
        for line in self.run_lines or ([RunLine(OPT.name, OPT.flags)] if self.triple else []):
            lacks_triple = self.triple and line.target == OPT.name and not values_of(line.flags, "mtriple")
            aimed.append(line._replace(flags=(*line.flags, f"-mtriple={self.triple}")) if lacks_triple else line)
        return [line for line in aimed if line.judges_values]

    def as_json(self) -> str:
        seeds = [(seed.name, seed.code, sorted(seed.features), *seed[3:]) for seed in self.seeds]
        return json.dumps([self.path, seeds, *self[2:]])

    @staticmethod
    def from_json(text: str) -> "SeedFile":
        path, seeds, run_lines, triple, left_out, *others = json.loads(text)
        return SeedFile(
            path,
            tuple(FileSeed(name, Code(*code), frozenset(features), *rest) for name, code, features, *rest in seeds),
            tuple(RunLine(target, tuple(flags), portable) for target, flags, portable in run_lines),
            triple,
            tuple((Use(use), count) for use, count in left_out),
            *others,
        )


def read_seeds(path: str, text: str, toolchain: Toolchain, *, as_module: bool) -> SeedFile:
    """Only for a file that is wanted `as_module` too is LLVM asked whether it is valid."""
    try:
        source = source_of(text, toolchain)
    except InvalidIR as error:
        return SeedFile.invalid(path, error)
    is_accepted = as_module and not rejection(toolchain, source.text)
    if source.error and not is_accepted and (as_module or not source.module.functions):
        return SeedFile.invalid(path, source.error)
    is_module = is_accepted and bool(source.module.names)
    is_compiled = source.is_compiled
    pieces = [] if source.run_lines else list(pieces_of(source, toolchain))
    cut = {name for name, _ in pieces}
    seeds: dict[Code, FileSeed] = {}
    left_out: Counter[Use] = Counter()
    for name in source.module.names:
        function = source.module.functions.get(name)
        if function is None or (function.size > LARGEST_CASE and not (is_compiled and is_kernel(function))):
            whole = Use.UNSUPPORTED if function is None else Use.TOO_LARGE
            left_out[Use.CUT if name in cut else whole if is_module else Use.REJECTED] += 1
        elif not function.size:
            left_out[Use.EMPTY] += 1
        elif not _keep(seeds, _seed(name, name_callees_by_type(function), is_compiled)):
            left_out[Use.REPEATED] += 1
    for (name, piece), times in Counter(pieces).items():
        _keep(seeds, _seed(name, piece, is_compiled)._replace(times=times, is_piece=True))
    counts, triple = tuple(left_out.items()), source.module.triple
    return SeedFile(
        path, tuple(seeds.values()), source.run_lines, triple, counts, is_module, "", is_compiled, _unmodelled(source)
    )


def _unmodelled(source: Source) -> tuple[str, list[str]] | None:
    """The other functions are emptied, unless they may be called."""
    if not source.module.unsupported or all(line.target == OPT.name for line in source.run_lines):
        return None
    outline = Outline(source.text)
    texts = {name: _COMMENT.sub("", source.text[each.body : each.end]) for name, each in outline.definitions.items()}
    names = [name for name in source.module.unsupported if name in texts and not REFUSED.search(texts[name])]
    called = {name_of(token) for name in names for token in outline.definitions[name].tokens if token.startswith("@")}
    text = re.sub(r"\n\s*\n", "\n", _COMMENT.sub("", outline.only(called))) if names else ""
    return (text, names) if 0 < len(text) <= _MOST_UNMODELLED else None


def _seed(name: str, function: Function, is_compiled: bool) -> FileSeed:
    """A program's code means the same without its flags, so it also serves a release that lacks some."""
    needed = features_of(expressible(function, frozenset()) if is_compiled else function)
    return FileSeed(name, Code.of(function), frozenset(needed))


def _keep(seeds: dict[Code, FileSeed], seed: FileSeed) -> bool:
    """Whether it is new. Otherwise it is only counted."""
    known = seeds.get(seed.code)
    seeds[seed.code] = known._replace(times=known.times + seed.times) if known else seed
    return not known
