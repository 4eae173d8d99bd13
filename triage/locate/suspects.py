"""Name the functions of LLVM that are likeliest to be at fault, by the blocks that only the failing cases run.

The likeliest are then turned off, one at a time, to see which of them the fault needs.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oracles.failure import AnyFailure, Failure
from oracles.llvm.coverage.components import INSTCOMBINE, files_of
from oracles.llvm.coverage.image import Addresses, Image, NoCoverage, demangled
from oracles.setup import Setup
from oracles.targets.target import Tool
from reference.ir.function import Function
from reference.syntax.dialect import features_of
from reference.syntax.parser import parse_module
from triage.locate import spectra
from triage.locate.disabling import Effect, effects_of_disabling, entries_of
from triage.locate.frames import top_frames, top_symbols

# A block that one of the first few ordinary cases reaches is not looked at further.
_COMMON_WITHIN = 8
# A vectorizer has nothing to do on the usual ordinary code, so all of it would seem rare.
_ORDINARY = "ordinary.ll"
_ORDINARY_FOR = {"loop-vectorize": "ordinary-loops.ll", "slp-vectorizer": "ordinary-chains.ll"}
VECTORIZERS = tuple(_ORDINARY_FOR)
# Analyses and folders answer the questions of many folds, and are at fault less often than those that ask.
_ANALYSES = ("ValueTracking", "KnownBits", "ConstantRange", "ConstantFold", "InstructionSimplify", "VectorUtils")
_SHARE_OF_AN_ANALYSIS, _SHARE_OUTSIDE_THE_COMPONENT = 0.3, 0.1
_WITHOUT_A_CHANGE = 0.1
# A block that weighs less than this share of its function's heaviest serves other folds too. Measured on 57 rows.
_SHARE_OF_A_SITE = 0.6
# Up to this many of the likeliest functions are turned off in turn, which scales the score of each.
_MOST_DISABLED, _MOST_SUSPECTS = 10, 5
_WORTH_OF_EFFECTS = {Effect.CURES: 1, Effect.UNCLEAR: 0.3, Effect.NONE: 0.01}

Weights = NDArray[np.float64]


class Suspicion(NamedTuple):
    suspects: list[str]
    # The symbol of the function without which the fault goes, and its size in blocks.
    cure: str = ""
    blocks: int = 0
    # Where in that function the case changes code and its neighbours seldom do, as offsets from its start.
    sites: tuple[int, ...] = ()
    # The other suspects that change code. The cure may only prepare the form that one of them gets wrong.
    other_folds: tuple[str, ...] = ()
    # For a crash: the places in LLVM's code of the top of its stack.
    frames: str = ""

    @property
    def name(self) -> str:
        return spectra.bare_name(demangled(self.cure)) if self.cure else ""

    @property
    def is_visitor(self) -> bool:
        return "::visit" in self.name


NO_SUSPICION = Suspicion([])


class Neighbours(NamedTuple):
    """Functions that differ a little from a reduced case. The reducer has tried them all."""

    failing: Sequence[Function] = ()
    passing: Sequence[Function] = ()


class Spectrum(NamedTuple):
    """For each block that the case reaches and that is not common, how the other functions bear on it."""

    blocks: Addresses
    # The share of the failing functions that reach it.
    failing: Weights
    # How many passing ones do. The faulty fold may well fire on those with the case's operations, and be right.
    alike: Weights
    unlike: Weights
    # The place of the first ordinary case that reaches it.
    first_ordinary: Weights

    @property
    def weights(self) -> Weights:
        rarity = np.minimum(self.first_ordinary / (2 * len(_ordinary())), 1)
        weights: Weights = self.failing**3 * rarity / (1 + self.unlike) ** 1.5 / (1 + self.alike) ** 0.3
        return weights


def suspicion_of(failure: AnyFailure, neighbours: Neighbours = Neighbours()) -> Suspicion:  # noqa: B008 (immutable)
    """The failure must be reduced. There are no suspects without coverage, for a missed fold, or for a call."""
    setup, verdict = failure.setup, failure.verdict
    if setup.tool is Tool.REFERENCE or not setup.oracle.judges_correctness:
        return NO_SUSPICION
    if frames := top_frames(setup, verdict):
        return _on_the_stack(failure)._replace(frames=frames)
    if not isinstance(failure, Failure) or not failure.function.size or verdict.symptom.held_back:
        return NO_SUSPICION
    try:
        if setup.component == INSTCOMBINE:
            own = spectra.blocks_in_the_component(setup, failure.function)
            if (suspicion := _ranked(failure, _spectrum_of(failure, neighbours, own))).cure:
                return suspicion
        return _ranked(failure, _spectrum_of(failure, neighbours, spectra.all_blocks(setup, failure.function)))
    except NoCoverage:
        return NO_SUSPICION


def _on_the_stack(failure: AnyFailure) -> Suspicion:
    """A stray write in `opt` stops it at one place or another, so there the function says more than its frames."""
    setup, symbols = failure.setup, top_symbols(failure.setup, failure.verdict)
    may_be_cured = setup.tool is Tool.OPT and not failure.verdict.symptom.names_its_cause
    is_cured = may_be_cured and isinstance(failure, Failure) and _effect(symbols[0], failure) is Effect.CURES
    return _suspecting(setup, symbols, symbols[0] if is_cured else "")


def _effect(symbol: str, failure: Failure) -> Effect:
    """To stop a vectorizer anywhere cures all of its faults, and any function on the way cures an endless loop."""
    says_nothing = failure.setup.component.name in VECTORIZERS or failure.verdict.symptom.never_finishes
    entries = () if says_nothing else entries_of(failure.setup, symbol)
    return next(effects_of_disabling(entries, [failure])) if entries else Effect.UNCLEAR


def _suspecting(setup: Setup, symbols: list[str], cure: str) -> Suspicion:
    image = spectra.image_for(setup)
    blocks = max((len(spectra.blocks_of(image, each)) for each in image.clones_of(cure)), default=0)
    return Suspicion(list(map(demangled, symbols[:_MOST_SUSPECTS])), cure, blocks)


def _spectrum_of(failure: Failure, neighbours: Neighbours, blocks: Addresses) -> Spectrum:
    setup, function = failure.setup, failure.function
    examples = _examples_for(setup)
    first_ordinary = spectra.first_to_reach(setup, examples, blocks)
    is_uncommon = first_ordinary >= _COMMON_WITHIN
    # A place counts as it would in the usual file, whatever the length of this one.
    first_ordinary = first_ordinary * len(_ordinary()) / examples.functions
    blocks = blocks[is_uncommon]
    alike = [each for each in neighbours.passing if _operations(each) == _operations(function)]
    unlike = [each for each in neighbours.passing if _operations(each) != _operations(function)]
    # The failing functions come last, so that what a tool sets up on first use is not credited to them.
    # Each that breaks the tool would cost a process, and the case itself is known to reach every block.
    failing = [] if failure.verdict.is_breakdown else [*neighbours.failing, function]
    reached = spectra.reached_by_each(setup, [*unlike, *alike, *failing], blocks) + ([] if failing else [blocks])
    rows = np.array([np.isin(blocks, each) for each in reached], np.float64)
    by_unlike, by_alike, by_failing = np.split(rows, [len(unlike), len(unlike) + len(alike)])
    share = by_failing.mean(axis=0) * by_failing[-1]
    return Spectrum(blocks, share, by_alike.sum(axis=0), by_unlike.sum(axis=0), first_ordinary[is_uncommon])


@lru_cache(maxsize=64)
def _examples_for(setup: Setup) -> spectra.Module:
    examples = _ordinary(_ORDINARY_FOR.get(setup.component.name, _ORDINARY))
    return spectra.module_of(setup, [each for each in examples if features_of(each) <= setup.toolchain.dialect])


def _operations(function: Function) -> list[str]:
    return [each.op for each in function.instructions()]


@cache
def _ordinary(name: str = _ORDINARY) -> list[Function]:
    text = files(__package__).joinpath(name).read_text(encoding="utf-8")
    return list(parse_module(text).functions.values())


def _ranked(failure: Failure, spectrum: Spectrum) -> Suspicion:
    setup, image = failure.setup, spectra.image_for(failure.setup)
    scores, changes = _scores(image, setup, spectrum)
    likeliest = sorted(scores, key=lambda symbol: -scores[symbol])[:_MOST_DISABLED]
    cure = ""
    for symbol in likeliest:
        effect = _effect(symbol, failure)
        if effect is Effect.CURES:
            cure = symbol
            break
        scores[symbol] *= _WORTH_OF_EFFECTS[effect]
    if cure and setup.tool is Tool.OPT:
        # A visitor puts in place what a fold gives it, and that can weigh more than the fold's own blocks.
        later = (each for each in likeliest[likeliest.index(cure) + 1 :] if changes[each])
        callee = next((each for each in later if each in spectra.callees_of(image, cure)), "")
        cure = callee if callee and _effect(callee, failure) is Effect.CURES else cure
    likeliest.sort(key=lambda symbol: (symbol != cure, -scores[symbol]))
    heaviest = max(changes[cure].values(), default=0)
    sites = sorted(site for site, weight in changes[cure].items() if weight >= _SHARE_OF_A_SITE * heaviest)
    others = [each for each in likeliest[1:] if cure and changes[each]]
    return _suspecting(setup, likeliest, cure)._replace(sites=tuple(sites), other_folds=tuple(others))


def _scores(image: Image, setup: Setup, spectrum: Spectrum) -> tuple[dict[str, float], dict[str, dict[int, float]]]:
    """By the symbol that a function shares with its clones: its score, and the weights of its changes to code."""
    totals: dict[str, float] = defaultdict(float)
    changes: dict[str, dict[int, float]] = defaultdict(dict)
    functions = image.functions_at(spectrum.blocks).tolist()
    about = {each: (image.base_symbol(each), _prior(image, setup, each)) for each in set(functions)}
    for function, block, weight in zip(functions, spectrum.blocks.tolist(), spectrum.weights.tolist(), strict=True):
        symbol, prior = about[function]
        totals[symbol] += weight * prior
        if weight and spectra.changes_code(image, block):
            changes[symbol][block - int(image.starts[function])] = weight * prior
    # A fold that only tried to match may run many rare blocks too, but none that changes the code.
    changing = {symbol: _WITHOUT_A_CHANGE + max(changes[symbol].values(), default=0) for symbol in totals}
    return {symbol: total**0.5 * changing[symbol] for symbol, total in totals.items() if total}, changes


def _prior(image: Image, setup: Setup, function: int) -> float:
    file, own = image.file(function), files_of(image, setup.component)
    if file not in own:
        return _SHARE_OUTSIDE_THE_COMPONENT
    return _SHARE_OF_AN_ANALYSIS if file.startswith(_ANALYSES) else 1
