"""Which targets a batch of a timed run goes to, and on which types. Each gets more of what it is quick at."""

import random
from typing import NamedTuple

from fuzz.generate.swarm import Palette
from oracles.targets.opt import OPT
from oracles.targets.table import BACK_ENDS
from reference.optimizer.driver import FOLDS

# This share of the batches for `opt` alone has small types. Its vectorizers need whole registers, so not all do.
_SMALL_SHARE = 0.8
_FOLDS = frozenset(fold.name for fold in FOLDS)
_FOR_BACK_ENDS = frozenset(fold.name for fold in FOLDS if OPT.name not in fold.targets)


class TargetMix(NamedTuple):
    """The `idle` patterns have little to show on these targets, and are left out of the batch."""

    targets: tuple[str, ...]
    palette: Palette = "any"
    idle: frozenset[str] = frozenset()


def draw_target_mix(targets: tuple[str, ...], patterns: frozenset[str], source: random.Random) -> TargetMix:
    """For each batch that goes to all targets, the back ends get one of scalars, and `opt` one for each back end."""
    back_ends = tuple(target for target in targets if target in BACK_ENDS)
    for_opt = TargetMix((OPT.name,), "small" if source.random() < _SMALL_SHARE else "any", _FOR_BACK_ENDS)
    choices = []
    if back_ends:
        choices += [TargetMix(targets), TargetMix(back_ends, "scalar", _FOLDS)]
    if OPT.name in targets:
        choices += [for_opt for _ in range(max(len(back_ends), 1))]
    with_patterns_left = [each for each in choices if patterns - each.idle]
    return source.choice(with_patterns_left or [TargetMix(targets)])
