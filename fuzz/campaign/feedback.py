"""What findings do to the cases: those of earlier runs are mutated, and the forms of common ones are avoided."""

import random
from collections.abc import Sequence

from fuzz.generate.cases import Recipe
from oracles.llvm.crash import NEVER_FINISHES
from reference.syntax.dialect import features_of
from triage.group.repeats import Known

_FINDINGS_A_BATCH = 3
# A mutant of a finding mostly shows the same fault again, in a form that takes a reduction to recognise.
_SHARE_WITH_FINDINGS = 0.2
_HITS_BEFORE_AVOIDING = 5
# A hang costs a thousand cases' time, and a crash twenty.
_RARITY_OF_HANGS, _RARITY_OF_OTHERS = 128, 8


def steered(recipe: Recipe, known: Sequence[Known], past: Sequence[Known]) -> Recipe:
    """`past` is what was known when the run began."""
    source = random.Random(f"{recipe.seed} feedback {recipe.first}")
    usable = [each.forms[0] for each in _faults(past)] if source.random() < _SHARE_WITH_FINDINGS else []
    drawn = source.sample(usable, min(len(usable), _FINDINGS_A_BATCH))
    seeds = (seed for seed in drawn if features_of(seed) <= recipe.dialect)
    avoided = tuple(
        (form, _RARITY_OF_HANGS if each.symptom == NEVER_FINISHES else _RARITY_OF_OTHERS)
        for each in _faults(known)
        if each.hits >= _HITS_BEFORE_AVOIDING or each.symptom == NEVER_FINISHES
        for form in each.forms
    )
    return recipe._replace(seeds=(*recipe.seeds, *seeds), avoided=avoided)


def _faults(known: Sequence[Known]) -> list[Known]:
    return [each for each in known if each.kind != "missed-fold" and each.forms]
