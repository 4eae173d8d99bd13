"""Which targets a batch of a timed run goes to, and on which types. Each gets more of what it is quick at."""

import random
from typing import NamedTuple

from fuzz.generate.swarm import Palette
from reference.optimizer.driver import FOLDS

# Of the batches for `opt` alone. Its vectorizers need whole registers, so not all are small.
_SMALL_SHARE = 0.8
_FOLDS = frozenset(fold.name for fold in FOLDS)
_FOR_BACK_ENDS = frozenset(fold.name for fold in FOLDS if "opt" not in fold.targets)


class TargetMix(NamedTuple):
    """`idle` patterns have little to show there."""

    targets: tuple[str, ...]
    palette: Palette = "any"
    idle: frozenset[str] = frozenset()


def draw_target_mix(targets: tuple[str, ...], patterns: frozenset[str], source: random.Random) -> TargetMix:
    """Beside one batch for all, the back ends get one of scalars, and `opt` one for each back end."""
    back_ends = tuple(target for target in targets if target != "opt")
    for_opt = TargetMix(("opt",), "small" if source.random() < _SMALL_SHARE else "any", _FOR_BACK_ENDS)
    choices = [TargetMix(targets), TargetMix(back_ends, "scalar", _FOLDS)] if back_ends else []
    choices += [for_opt] * (len(back_ends) or 1) * ("opt" in targets)
    return source.choice([each for each in choices if patterns - each.idle] or [TargetMix(targets)])
