"""Name the functions of LLVM that are likeliest to be at fault, by the blocks that only the failing cases run.

The likeliest are then turned off, one at a time, to see which of them the fault needs.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oracles.failure import Failure
from oracles.llvm.coverage.components import files_of
from oracles.llvm.coverage.image import Addresses, Image, NoCoverage
from oracles.setup import Setup
from oracles.targets.target import Tool
from reference.ir.function import Function
from reference.syntax.dialect import features_of
from reference.syntax.parser import parse_module
from triage.group import footprint, spectra
from triage.group.disabling import Effect, effects_of_disabling, entries_of
from triage.group.footprint import Footprint
from triage.group.frames import MAX_SUSPECTS, stack_footprint, top_functions
from triage.reduce.neighbours import neighbours_of

# A block that one of the first few ordinary cases reaches is not looked at further.
_COMMON_WITHIN = 8
# A vectorizer has nothing to do on the usual ordinary code, so all of it would seem rare.
_ORDINARY = "ordinary.ll"
_ORDINARY_FOR = {"loop-vectorize": "ordinary-loops.ll", "slp-vectorizer": "ordinary-chains.ll"}
# Analyses and folders answer the questions of many folds, and are at fault less often than those that ask.
_ANALYSES = ("ValueTracking", "KnownBits", "ConstantRange", "ConstantFold", "InstructionSimplify", "VectorUtils")
_SHARE_OF_AN_ANALYSIS, _SHARE_OUTSIDE_THE_COMPONENT = 0.3, 0.1
_WITHOUT_A_CHANGE = 0.1
_MOST_BLOCKS = 16
_MOST_FAILING = 0.75
# Up to this many of the likeliest functions are turned off in turn, which scales the score of each.
_MOST_DISABLED = 10
_WORTH_OF_EFFECTS = {Effect.CURES: 1, Effect.UNCLEAR: 0.3, Effect.NONE: 0.01}

Weights = NDArray[np.float64]


class Suspicion(NamedTuple):
    suspects: list[str]
    footprint: Footprint | None = None


class Spectrum(NamedTuple):
    """For each block that the case reaches and that is not common, how the other functions bear on it."""

    blocks: Addresses
    # The share of the failing functions that reach it, and the number of passing neighbours of each sort that do.
    failing: Weights
    alike: Weights
    unlike: Weights
    # The place of the first ordinary case that reaches it.
    first_ordinary: Weights

    @property
    def weights(self) -> Weights:
        rarity = np.minimum(self.first_ordinary / (2 * len(_ordinary())), 1)
        weights: Weights = self.failing**3 * rarity / (1 + self.unlike) ** 1.5 / (1 + self.alike) ** 0.3
        return weights

    @property
    def is_particular(self) -> NDArray[np.bool_]:
        few = max(self.unlike.max(initial=0) / 3, 2)
        return (self.failing >= _MOST_FAILING) & (self.unlike <= few) & (self.first_ordinary >= len(_ordinary()) / 2)


def suspicion_of(failure: Failure, relatives: Sequence[Function] = ()) -> Suspicion:
    """The failure must be reduced. There are no suspects without coverage, or for a missed fold."""
    setup, verdict = failure.setup, failure.verdict
    if setup.tool is Tool.REFERENCE or not setup.oracle.judges_correctness:
        return Suspicion([])
    if stack := stack_footprint(setup, verdict):
        return Suspicion(top_functions(setup, verdict), stack)
    try:
        suspects, found = ranked(failure, spectrum_of(failure, relatives))
    except NoCoverage:
        return Suspicion([])
    if setup.component.name == "loop-vectorize":  # Its blocks follow a loop's types and width more than its fault.
        return Suspicion(suspects)
    if found and setup.component.name in _ORDINARY_FOR:  # To stop a vectorizer anywhere cures all of its faults.
        found = found._replace(cure=frozenset())
    return Suspicion(suspects, found)


def spectrum_of(failure: Failure, relatives: Sequence[Function]) -> Spectrum:
    setup, function = failure.setup, failure.function
    blocks = spectra.all_blocks(setup, function)
    examples = _ordinary(_ORDINARY_FOR.get(setup.component.name, _ORDINARY))
    ordinary = [each for each in examples if features_of(each) <= setup.toolchain.dialect]
    first_ordinary = spectra.first_to_reach(setup, ordinary, blocks)
    is_uncommon = first_ordinary >= _COMMON_WITHIN
    # A place counts as it would in the usual file, whatever the length of this one.
    first_ordinary = first_ordinary * len(_ordinary()) / len(examples)
    blocks = blocks[is_uncommon]
    failing, alike, unlike = neighbours_of(failure, relatives)
    # The failing functions come last, so that what a tool sets up on first use is not credited to them.
    if failure.verdict.is_breakdown:
        reached = spectra.reached_by_each(setup, [*unlike, *alike], blocks)
        reached += [spectra.reached_by_each(setup, [each], blocks)[0] for each in (*failing, function)]
    else:
        reached = spectra.reached_by_each(setup, [*unlike, *alike, *failing, function], blocks)
    rows = np.array([np.isin(blocks, each) for each in reached], np.float64)
    by_unlike, by_alike, by_failing = np.split(rows, [len(unlike), len(unlike) + len(alike)])
    share = by_failing.mean(axis=0) * by_failing[-1]
    return Spectrum(blocks, share, by_alike.sum(axis=0), by_unlike.sum(axis=0), first_ordinary[is_uncommon])


@cache
def _ordinary(name: str = _ORDINARY) -> list[Function]:
    text = files(__package__).joinpath(name).read_text(encoding="utf-8")
    return list(parse_module(text).functions.values())


def ranked(failure: Failure, spectrum: Spectrum) -> Suspicion:
    image = spectra.image_for(failure.setup)
    functions = image.functions_at(spectrum.blocks).tolist()
    names = [image.name(each) for each in functions]
    weights = spectrum.weights * [_prior(image, failure.setup, each) for each in functions]
    scores: dict[str, float] = defaultdict(float)
    changing: dict[str, float] = defaultdict(float)
    for name, block, weight in zip(names, spectrum.blocks.tolist(), weights.tolist(), strict=True):
        scores[name] += weight
        if weight > changing[name] and spectra.changes_code(image, block):
            changing[name] = weight
    # A fold that only tried to match may run many rare blocks too, but none that changes the code.
    scores = {name: score**0.5 * (_WITHOUT_A_CHANGE + changing[name]) for name, score in scores.items()}
    likeliest = sorted((name for name in scores if scores[name]), key=lambda name: -scores[name])[:_MOST_DISABLED]
    entries = {
        name: entries_of(image, (each for each in set(functions) if image.name(each) == name)) for name in likeliest
    }
    effects = dict.fromkeys(likeliest, Effect.UNCLEAR)
    for name in likeliest:
        effects[name] = _effect(entries[name], failure)
        if effects[name] is Effect.CURES:  # No less likely one can come before it now.
            break
    suspects = sorted(likeliest, key=lambda name: -scores[name] * _WORTH_OF_EFFECTS[effects[name]])[:MAX_SUSPECTS]
    # The footprint lies in the first suspect that has blocks which are particular to the fault.
    for suspect in suspects[:2]:
        cure = entries[suspect] if effects[suspect] is Effect.CURES else frozenset()
        own = np.array(names) == suspect
        places = np.flatnonzero(spectrum.is_particular & own)
        if cure and not len(places):  # Common code is at fault, and the cure tells its failures from others.
            places = np.flatnonzero((spectrum.failing >= _MOST_FAILING) & own)
        if len(places):
            places = places[weights[places] >= weights[places].max() / 3]
            heaviest = places[np.argsort(-weights[places], kind="stable")[:_MOST_BLOCKS]]
            blocks, symptom = frozenset(spectrum.blocks[heaviest].tolist()), str(failure.verdict.symptom)
            found = footprint.of_blocks(image.digest, blocks, symptom, failure.function)
            return Suspicion(suspects, found._replace(cure=cure))
    return Suspicion(suspects)


def _effect(entries: frozenset[int], failure: Failure) -> Effect:
    return next(effects_of_disabling(entries, [failure])) if entries else Effect.UNCLEAR


def _prior(image: Image, setup: Setup, function: int) -> float:
    file, own = image.file(function), files_of(image, setup.component)
    if file not in own:
        return _SHARE_OUTSIDE_THE_COMPONENT
    return _SHARE_OF_AN_ANALYSIS if file.startswith(_ANALYSES) else 1
