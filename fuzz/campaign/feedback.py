"""How findings change the cases: those of earlier runs are mutated, and the patterns of common ones are avoided."""

import random
from collections.abc import Iterator, Sequence

from fuzz.generate.cases import Recipe
from reference.ir.function import Function
from reference.refinement.judgement import Kind
from reference.syntax.dialect import features_of
from triage.group.repeats import Known

_FINDINGS_A_BATCH = 3
# A mutant of a finding mostly shows the same fault again, in a function that takes a reduction to recognise.
_SHARE_WITH_FINDINGS = 0.2
_HITS_BEFORE_AVOIDING = 5
# Only one case in this many may hold an avoided pattern. A hang costs a thousand cases' time, and a crash twenty.
_RARITY_OF_HANGS, _RARITY_OF_OTHERS = 128, 8


def steered(recipe: Recipe, known: Sequence[Known], past: Sequence[Known]) -> Recipe:
    """`past` is what was known when the run began."""
    return recipe._replace(seeds=(*recipe.seeds, *_seeds(recipe, past)), avoided=tuple(avoided(known)))


def _seeds(recipe: Recipe, past: Sequence[Known]) -> list[Function]:
    source = random.Random(f"{recipe.seed} feedback {recipe.first}")
    if source.random() >= _SHARE_WITH_FINDINGS:
        return []
    reproducers = [finding.reproducers[0] for finding in _faults(past)]
    drawn = source.sample(reproducers, min(len(reproducers), _FINDINGS_A_BATCH))
    return [seed for seed in drawn if features_of(seed) <= recipe.dialect]


def avoided(known: Sequence[Known]) -> Iterator[tuple[Function, int]]:
    for finding in _faults(known):
        if finding.symptom.never_finishes:
            yield from ((reproducer, _RARITY_OF_HANGS) for reproducer in finding.reproducers)
        elif finding.hits >= _HITS_BEFORE_AVOIDING:
            yield from ((reproducer, _RARITY_OF_OTHERS) for reproducer in finding.reproducers)


def _faults(known: Sequence[Known]) -> list[Known]:
    return [each for each in known if each.kind is not Kind.MISSED_FOLD and each.reproducers]
