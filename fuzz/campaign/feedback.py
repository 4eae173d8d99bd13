"""Keep the cases that made LLVM do something new, and steer away from what is known."""

import random
from collections import Counter, deque
from collections.abc import Sequence

from fuzz.campaign.batch import BatchResult
from fuzz.cases import Recipe
from oracles.breakdown import ENDLESS
from reference.ir import Function
from reference.syntax.dialect import LATEST, features_of
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module
from triage.repeats import Known
from triage.store.database import Database

MAX_SEEDS, MAX_BEHAVIOURS = 2000, 200_000
_SEEDS_A_BATCH, _FINDINGS_A_BATCH = 24, 3
_HITS_BEFORE_AVOIDING = 5
# A hang costs a thousand cases' time, and a crash twenty.
_RARITY_OF_HANGS, _RARITY_OF_OTHERS = 128, 8
_MEMORY = 0.98


class Feedback:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._seen = {row[0] for row in database.execute("SELECT hash FROM behaviours")}
        # Kept as text, since only those that are drawn need parsing.
        self._seeds = deque((row[0] for row in database.execute("SELECT ir FROM seeds ORDER BY id")), MAX_SEEDS)
        self._tried: dict[str, float] = {}
        self._rewarded: dict[str, float] = {}

    def learn(self, result: BatchResult) -> None:
        """Within a transaction."""
        rewards: Counter[str] = Counter()
        for case, behaviours in result.news:
            if len(self._seen) < MAX_BEHAVIOURS and (new := behaviours - self._seen):
                self._seen |= new
                self._seeds.append(print_module([case.function.renamed("f")], LATEST))
                self._database.executemany("INSERT OR IGNORE INTO behaviours VALUES (?)", [(each,) for each in new])
                self._database.execute("INSERT INTO seeds (ir) VALUES (?)", [self._seeds[-1]])
                rewards[case.pattern] += 1
        self._database.execute("DELETE FROM seeds WHERE id <= (SELECT max(id) FROM seeds) - ?", [MAX_SEEDS])
        for pattern, count in result.cases.items():
            self._tried[pattern] = self._tried.get(pattern, 0) * _MEMORY + count
            self._rewarded[pattern] = self._rewarded.get(pattern, 0) * _MEMORY + rewards[pattern]

    def steered(self, recipe: Recipe, known: Sequence[Known]) -> Recipe:
        source = random.Random(f"{recipe.seed} feedback {recipe.first}")
        faults = [each for each in known if each.kind != "missed-fold" and each.forms]
        texts = source.sample(self._seeds, min(len(self._seeds), _SEEDS_A_BATCH))
        seeds: list[Function] = [parse_module(text).functions["f"] for text in texts]
        seeds += [each.forms[0] for each in source.sample(faults, min(len(faults), _FINDINGS_A_BATCH))]
        avoided = tuple(
            (form, _RARITY_OF_HANGS if each.symptom == ENDLESS else _RARITY_OF_OTHERS)
            for each in faults
            if each.hits >= _HITS_BEFORE_AVOIDING or each.symptom == ENDLESS
            for form in each.forms
        )
        usable = (seed for seed in seeds if features_of(seed) <= recipe.dialect)
        return recipe._replace(patterns=self._shifted(recipe.patterns), seeds=(*recipe.seeds, *usable), avoided=avoided)

    def _shifted(self, patterns: tuple[str, ...]) -> tuple[str, ...]:
        """A pattern's share follows its news, but is at most halved or doubled."""
        average = (sum(self._rewarded.values()) + 1) / (sum(self._tried.values()) + 1)
        shifted: list[str] = []
        for pattern, share in Counter(patterns).items():
            rate = (self._rewarded.get(pattern, 0) + 50 * average) / (self._tried.get(pattern, 0) + 50)
            shifted += [pattern] * round(4 * share * min(max(rate / average, 0.5), 2))
        return tuple(shifted)
