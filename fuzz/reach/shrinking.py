"""Find the smallest function that reaches each of some blocks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from oracles.compiler.listings import listings
from oracles.failure import Failure
from oracles.llvm.coverage.watch import Sighting, Watch
from oracles.setup import QUICK, Setup
from oracles.targets.target import Tool
from oracles.verdict import TESTED
from reference.ir.edit import tidy_names
from reference.ir.function import Function
from reference.ir.resizing import with_types
from reference.ir.validate import is_valid
from reference.ir.values import Ref
from reference.syntax.dialect import features_of
from triage.reduce.hints import Hints
from triage.reduce.reducer import Step, cleaned
from triage.reduce.steps import fewer_flags_and_attributes, less_code
from triage.reduce.weight import Weight, weight


class _NoValues(Hints):
    """A constant in place of an instruction nearly always folds the function away, so none is proposed."""

    def value_of(self, ref: Ref) -> None:
        return None


def _small_types(function: Function, _: Hints) -> Iterator[Function]:
    widths = sorted({type_.bits for type_ in function.types() if type_.kind == "int" and type_.bits > 1})
    counts = sorted({type_.lanes for type_ in function.types() if type_.lanes})
    narrow = {old: max(old * 8 // widths[0], 2) for old in widths}
    for new_widths in (narrow, {}):
        for lanes in (0, 2, None):
            new_counts = {} if lanes is None else {old: old * lanes // counts[0] for old in counts}
            yield with_types(function, new_widths, new_counts)


# Each round takes these steps. A back end's blocks mostly depend on the type, so there the types stay.
_ROUNDS_FOR_OPT: tuple[tuple[Step, ...], ...] = (*[(less_code,)] * 4, (fewer_flags_and_attributes, _small_types))
_ROUNDS_FOR_BACK_ENDS: tuple[tuple[Step, ...], ...] = ((less_code,),) * 3


@dataclass(frozen=True, eq=False)
class _Owner:
    """It is hashed by identity, since hashing a function once for each of its blocks costs more than running LLVM."""

    function: Function
    weight: Weight


def shrunk(setup: Setup, sightings: Sequence[Sighting]) -> list[Sighting]:
    """The same blocks, shared out among lighter functions. One large function may give several small ones."""
    known = {each.function: _Owner(each.function, weight(each.function)) for each in sightings}
    owners: dict[int, _Owner] = {}
    for each in sightings:
        owners.update(dict.fromkeys(each.blocks.tolist(), known[each.function]))
    exhausted: set[tuple[_Owner, tuple[Step, ...]]] = set()
    for steps in _ROUNDS_FOR_OPT if setup.tool is Tool.OPT else _ROUNDS_FOR_BACK_ENDS:
        parents = [each for each in dict.fromkeys(owners.values()) if (each, steps) not in exhausted]
        exhausted.update((parent, steps) for parent in parents)
        candidates = dict(pair for parent in parents for pair in _lighter(setup, parent.function, parent.weight, steps))
        # With the lightest first, a block that is watched only until it runs goes to the lightest that reaches it.
        for function, blocks in _first_to_reach(setup, sorted(candidates, key=candidates.__getitem__), owners):
            lighter = known.setdefault(function, _Owner(function, candidates[function]))
            for block in blocks.tolist():
                if lighter.weight < owners[block].weight:
                    owners[block] = lighter
    owned = defaultdict(list)
    for block in sorted(owners):
        owned[owners[block]].append(block)
    return [Sighting(owner.function, np.array(blocks, np.uint32)) for owner, blocks in owned.items()]


def _lighter(setup: Setup, parent: Function, limit: Weight, steps: Sequence[Step]) -> Iterator[tuple[Function, Weight]]:
    hints = _NoValues(Failure(setup, parent, TESTED))
    for candidate in dict.fromkeys(cleaned(each) for step in steps for each in step(parent, hints)):
        own = weight(candidate)
        if own < limit and candidate.size and is_valid(candidate) and features_of(candidate) <= setup.toolchain.dialect:
            yield tidy_names(candidate), own


def _first_to_reach(setup: Setup, functions: Sequence[Function], blocks: Iterable[int]) -> Iterator[Sighting]:
    watch = Watch(setup.toolchain, setup.program, np.array(sorted(blocks), np.uint32))
    listings(setup, functions, QUICK._replace(watch=watch, spares_lookalikes=True))
    return (Sighting(function.renamed("f"), reached) for function, reached in watch.firsts)
