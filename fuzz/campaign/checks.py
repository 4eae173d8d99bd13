"""What a run has shown of each check in the changed functions, and which seeds and mutants are due next."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from fuzz.campaign.focus.aim import Aim, aim_in
from fuzz.campaign.mutants import Effect, MutantResult
from fuzz.campaign.request import Request
from fuzz.campaign.watchlist import Harvest
from fuzz.generate.mutators.variants import LARGEST_CASE
from oracles.failure import Failure
from oracles.llvm.coverage.checks import Mutant, Way, mutants_in
from oracles.llvm.coverage.lines import Line
from triage.store.catalogue import FINISHED, Seed

# A mutant is given up after this many jobs, so that a long run goes on to other work. These numbers are guesses.
_MOST_TURNS = 8
# A mutant is worth so many times more if no case has gone its other way, and if the patch's tests go its way.
_ONE_SIDED, _AS_THE_TESTS_GO = 2, 3
# A mutant's worth is divided by this after each of its turns, and a seed's by this power of its size.
_AFTER_A_TURN, _AGAINST_SIZE = 4, 0.25
# About how many checks a changed line has, and the least that a check is worth, however little of its function changed.
_CHECKS_A_LINE, _LEAST_NEARNESS = 2, 0.01
# These bound the coordinator's time: the seeds that are kept, and those among which a job's are chosen.
_MOST_SEEDS, _MOST_CANDIDATES = 3000, 200


@dataclass
class MutantState:
    # The demangled name of the function that holds the check, the check's offset in it, and its line if that is known.
    function: str
    offset: int
    line: Line | None
    # A copy of the build with this code at this place in its file is the mutant.
    file_offset: int
    code: bytes
    # Up to 1: how likely it is to be part of the change.
    nearness: float
    # It only lies in a function that a change was inlined into, and so counts only if the patch's tests go its way.
    is_beside_a_change: bool
    turns: int = 0
    effect: Effect | None = None
    missing_test: Failure | None = None

    @property
    def is_open(self) -> bool:
        return self.turns < _MOST_TURNS and self.effect in (None, Effect.NOTHING_WRONG)


@dataclass(eq=False)
class _Parent:
    seed: Seed
    path: list[int]
    nearness: float
    turns: int = 0


class Due(NamedTuple):
    """Seeds that can share a job, how many such jobs they have had, and the mutants to try on their variants."""

    seeds: tuple[Seed, ...]
    turns: int
    mutants: tuple[Mutant, ...]


class Score(NamedTuple):
    """Counts of what was shown. Many mutants cannot miscompile, so no share of them is a probability."""

    checks: int
    decided_both_ways: int
    tried: int
    wrong: int
    wrong_and_untested: int
    breaking: int


@dataclass
class _ChecksOfABuild:
    states: dict[Mutant, MutantState] = field(default_factory=dict)
    ways_from: defaultdict[int, list[Way]] = field(default_factory=lambda: defaultdict(list))
    taken: set[Way] = field(default_factory=set)
    taken_by_tests: set[Way] = field(default_factory=set)
    parents: dict[tuple[str, bytes], _Parent] = field(default_factory=dict)

    @staticmethod
    def of(aim: Aim) -> "_ChecksOfABuild":
        checks, image = _ChecksOfABuild(), aim.image
        changed = set(aim.changed_blocks.tolist())
        for function in sorted(aim.functions | aim.hosts):
            mutants = list(mutants_in(image, function))
            name, start = image.name(function), int(image.starts[function])
            elsewhere = _changed_share(aim, function, len(mutants) // 2)
            for mutant in mutants:
                address, is_changed = mutant.address, mutant.kept.block in changed
                where = (name, address - start, aim.line_at(address), image.offset_of(address), mutant.code)
                is_beside = function in aim.hosts and not is_changed
                checks.states[mutant] = MutantState(*where, 1 if is_changed else elsewhere, is_beside)
                checks.ways_from[mutant.kept.block].append(mutant.kept)
        return checks

    def ways_of(self, path: list[int]) -> Iterator[Way]:
        blocks = set(path)
        return (way for block in path for way in self.ways_from.get(block, ()) if way.is_taken(blocks))

    def counted(self) -> dict[Mutant, MutantState]:
        """In a host, a fold of the patch's tests is what fires if a check always goes the way that they go."""
        return {
            mutant: state
            for mutant, state in self.states.items()
            if not state.is_beside_a_change or mutant.kept in self.taken_by_tests
        }


class Checks:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._builds: dict[Aim, _ChecksOfABuild] = {}
        self._by_target: dict[str, _ChecksOfABuild] = {}

    def take_paths(self, harvest: Harvest, *, are_tests: bool) -> None:
        setup = harvest.setup
        if setup.toolchain != self._request.toolchains[-1]:
            return
        aim = aim_in(self._request, setup)
        if aim not in self._builds:
            self._builds[aim] = _ChecksOfABuild.of(aim)
        checks = self._by_target[setup.target.name] = self._builds[aim]
        ways = {way for path in harvest.distinct_paths for way in checks.ways_of(path.tolist())}
        checks.taken |= ways
        checks.taken_by_tests |= ways if are_tests else set()
        for seed in harvest.paths:
            if seed.stage < FINISHED and seed.code.size <= LARGEST_CASE and len(checks.parents) < _MOST_SEEDS:
                checks.parents.setdefault(
                    (seed.target, seed.blocks.tobytes()), _Parent(seed, seed.blocks.tolist(), aim.nearness(seed.blocks))
                )

    def due(self, target: str, room: int) -> Due | None:
        """The seeds, of about `room` instructions in all, that run most of the checks that are still open."""
        checks = self._by_target.get(target, _ChecksOfABuild())
        open_ = {x: state for x, state in checks.counted().items() if state.is_open and x.kept in checks.taken}
        worths = {
            mutant: state.nearness
            * (_AS_THE_TESTS_GO if mutant.kept in checks.taken_by_tests else 1)
            / _AFTER_A_TURN**state.turns
            for mutant, state in open_.items()
        }
        by_block: defaultdict[int, float] = defaultdict(float)
        for mutant, worth in worths.items():
            by_block[mutant.kept.block] += worth * (1 if mutant.lost in checks.taken else _ONE_SIDED)
        chosen = _covering([each for each in checks.parents.values() if each.seed.target == target], by_block, room)
        if not chosen:
            return None
        for parent in chosen:
            parent.turns += 1
        mutants = sorted(worths, key=worths.__getitem__, reverse=True)
        return Due(tuple(each.seed for each in chosen), chosen[0].turns - 1, tuple(mutants))

    def take_results(self, target: str, results: Iterable[MutantResult]) -> None:
        for mutant, effect, missing_test in results:
            state = self._by_target[target].states[mutant]
            state.turns += 1
            if effect and state.effect in (None, Effect.NOTHING_WRONG):
                state.effect, state.missing_test = effect, missing_test

    def untested(self) -> list[MutantState]:
        """The mutants that miscompile while the patch's tests stay the same, the nearest to a change first."""
        states = (state for checks in self._builds.values() for state in checks.states.values() if state.missing_test)
        return sorted(states, key=lambda state: -state.nearness)

    def score(self) -> Score:
        jumps = both_ways = 0
        effects: Counter[Effect] = Counter()
        for checks in self._builds.values():
            counted = checks.counted()
            jumps += len({mutant.address for mutant in counted})
            both_ways += len({mutant.address for mutant in counted if {mutant.kept, mutant.lost} <= checks.taken})
            effects.update(state.effect for state in counted.values() if state.effect is not None)
        wrong, breaking = effects[Effect.MISCOMPILES], effects[Effect.BREAKS_THE_TOOL]
        return Score(jumps, both_ways, effects.total(), wrong, len(self.untested()), breaking)


def _changed_share(aim: Aim, function: int, checks: int) -> float:
    """The share of a function's checks that its changed lines are likely to hold, where no line table says."""
    unplaced = {changed: place for changed, place in aim.places.items() if not place.lines}
    own = (changed for changed, place in unplaced.items() if function in (*place.functions, *place.hosts))
    share = _CHECKS_A_LINE * sum(len(changed.lines) for changed in own) / max(checks, 1)
    return min(max(share, _LEAST_NEARNESS), 1)


def _covering(parents: list[_Parent], worths: defaultdict[int, float], room: int) -> list[_Parent]:
    """Each seed that is chosen halves the worth of its blocks, so that the next one goes elsewhere."""

    def worth_of(parent: _Parent) -> float:
        worth = sum(worths.get(block, 0) for block in parent.path) * parent.nearness
        return float(worth / (1 + parent.turns) / max(parent.seed.code.size, 1) ** _AGAINST_SIZE)

    def kind_of(parent: _Parent) -> tuple[object, ...]:
        return parent.seed.flags, parent.seed.code.layout, parent.turns

    ranked = sorted(filter(worth_of, parents), key=worth_of, reverse=True)
    candidates = [parent for parent in ranked if kind_of(parent) == kind_of(ranked[0])][:_MOST_CANDIDATES]
    chosen = []
    while candidates and room > 0:
        best = max(candidates, key=worth_of)
        candidates.remove(best)
        chosen.append(best)
        room -= best.seed.code.size
        for block in best.path:
            worths[block] /= 2
    return chosen
