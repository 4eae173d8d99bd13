"""Which cases a campaign tries next: seeds, generated ones, or near forms of the catalogue's entries."""

import random
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fuzz.campaign.batch import Batch
from fuzz.campaign.catalogue.exploration import Exploration, ExplorationResult, Method
from fuzz.campaign.catalogue.shelf import Shelf
from fuzz.campaign.catalogue.shelves import Shelves
from fuzz.campaign.feedback import steered
from fuzz.campaign.patch_tests import PatchTest
from fuzz.campaign.plan import Plan
from fuzz.campaign.seeds import ModuleReplay
from fuzz.campaign.shares import BLOCKS_A_FINDING, Shares
from fuzz.campaign.trial import BatchResult
from oracles.failure import AnyFailure
from oracles.llvm.coverage.components import INSTCOMBINE
from oracles.llvm.coverage.image import NO_BLOCKS
from oracles.registry import correctness_setup
from oracles.setup import CONCRETE, QUICK, Setup
from oracles.targets.target import Tool
from reference.optimizer.driver import FOLDS
from triage.group.repeats import Known
from triage.store.catalogue import SHRUNK, UNSHRUNK, Entry

_GENERATORS_SHARE = 0.25
# The shelves have the rest by these weights. InstCombine has most of the folds, and its cases are the cheapest.
_INSTCOMBINE_WEIGHT, _OTHER_PASS_WEIGHT, _BACK_END_WEIGHT = 4, 0.5, 1
# The back ends share most of their code, so many of them together have no more than this.
_WEIGHT_OF_ALL_BACK_ENDS = 6
_METHOD_WEIGHTS = {Method.IN_TURN: 5, Method.WALK: 3, Method.SCOUT: 2.5, Method.STACKED: 0.5, Method.MUTATE: 1}
# With a focus, the other entries get this much beside it, since a way into the focus may start from one of them.
_OUTSIDE_THE_FOCUS = 0.2
_MOST_CASES_A_TASK = 4000
_REPLAYS_A_TASK = 200
# This shares no factor with the number of turns that the oracles for missed folds take.
_PROVED_ONE_IN = 11
# A short run is proved throughout.
_PROVED_AT_FIRST = 3


class _Arm(NamedTuple):
    """A way of making cases. The generators have no shelf and no method."""

    shelf: Shelf | None = None
    method: Method | None = None
    focused: bool = False


_GENERATORS = _Arm()


class _Replay(NamedTuple):
    setup: Setup
    entries: Sequence[Entry]


class Scheduler:
    def __init__(self, plan: Plan, shelves: Shelves, known_at_start: Sequence[Known]) -> None:
        self._plan, self._shelves, self._known_at_start = plan, shelves, known_at_start
        self._source = random.Random(f"{plan.seed} scheduler")
        self._shares = Shares[_Arm](self._source)
        self._next_batch = 0
        self._cases_left = plan.cases
        # The arm of each exploration that is out, by its seed.
        self._arms: dict[str, _Arm] = {}
        self._patch_tests = plan.patch_tests()
        self._modules = plan.module_replays()
        self._replays = deque(self._in_tasks(self._seeds()))
        self._borrowed = deque(self._in_tasks(self._entries_to_borrow()))

    def _seeds(self) -> Iterator[_Replay]:
        for setup, functions, pinned in self._plan.replays():
            entries = [Entry.of(setup.target.name, setup.flags, each, NO_BLOCKS, SHRUNK) for each in functions]
            if pinned and (shelf := self._shelves.shelf_for(setup)):
                for entry in entries:
                    shelf.pin(entry)
            yield _Replay(setup, entries)

    def _entries_to_borrow(self) -> Iterator[_Replay]:
        for setup in self._plan.main_setups() if self._plan.explores else ():
            yield from (_Replay(*each) for each in self._shelves.to_borrow(setup) if not each[0].refusal())

    @staticmethod
    def _in_tasks(replays: Iterator[_Replay]) -> Iterator[_Replay]:
        for setup, entries in replays:
            for start in range(0, len(entries), _REPLAYS_A_TASK):
                yield _Replay(setup, entries[start : start + _REPLAYS_A_TASK])

    @property
    def has_made_cases(self) -> bool:
        return self._next_batch > 0 or bool(self._arms)

    def untried_patch_tests(self) -> list[PatchTest]:
        """Call it once the run has ended."""
        return list(self._patch_tests)

    def next_task(self, known: tuple[Known, ...]) -> Batch | Exploration | ModuleReplay | PatchTest | None:
        if test := next(self._patch_tests, None):
            return test._replace(known=known)
        if module := next(self._modules, None):
            return module
        if self._replays:
            return self._exploration(Method.REPLAY, *self._replays.popleft(), known, _REPLAYS_A_TASK)
        # The sweep soon finds a fault in a single operation, and gives every shelf its first entries.
        is_sweeping = self._plan.sweeps_in(self._next_batch) and not self._plan.focus
        if not self._plan.explores or is_sweeping:
            return self._batch(known)
        if self._cases_left == 0:
            return None
        task = self._chosen_task(known)
        if task and self._cases_left is not None:
            self._cases_left -= task.most_cases
        return task

    def _chosen_task(self, known: tuple[Known, ...]) -> Batch | Exploration | None:
        most_cases = min(self._cases_left or _MOST_CASES_A_TASK, _MOST_CASES_A_TASK)
        # A patch's own tests are the nearest cases to its faults, so they get their hazards first.
        pinned = (_Arm(shelf, Method.IN_TURN, focused=True) for shelf in self._shelves if shelf.has_pinned_turns)
        arm = next(pinned, None) or self._shares.choose(self._usual_shares())
        if not (arm.shelf and arm.method):
            # Another build's entries reach more for their cost than generated cases do.
            if self._borrowed and self._cases_left is None:
                return self._exploration(Method.REPLAY, *self._borrowed.popleft(), known, _REPLAYS_A_TASK)
            return self._batch(known, most_cases)
        method, shelf = arm.method, arm.shelf
        if method is Method.IN_TURN:
            entries = shelf.next_in_turn(focused=arm.focused)
            if entries[0].stage == UNSHRUNK:
                method = Method.SHRINK
        elif method is Method.WALK:
            entries = shelf.draw_walks(self._source, focused=arm.focused)
        elif shelf.has_parents(focused=arm.focused):
            entries = shelf.draw_parents(self._source, focused=arm.focused)
        else:
            entries = []
        flags = self._plan.flags or (entries[0] if entries else shelf.setup).flags
        setup = correctness_setup(shelf.setup.toolchain, shelf.setup.target.name, flags)
        if method is Method.SCOUT:  # Scouts take only their flags from the entries.
            entries = []
        task = self._exploration(method, setup, entries, known, most_cases)
        self._arms[task.seed] = arm
        return task

    def _usual_shares(self) -> dict[_Arm, float]:
        weights: dict[_Arm, float] = {}
        back_ends = sum(shelf.setup.tool is Tool.LLC for shelf in self._shelves)
        for shelf in self._shelves:
            for focused in (False, True) if self._plan.focus else (False,):
                methods = {method: _METHOD_WEIGHTS[method] for method in _methods_for(shelf, focused=focused)}
                whole = _weight_of(shelf, back_ends) * (_OUTSIDE_THE_FOCUS if self._plan.focus and not focused else 1)
                for method, weight in methods.items():
                    weights[_Arm(shelf, method, focused)] = whole * weight / sum(methods.values())
        total = sum(weights.values())
        shares = {arm: (1 - _GENERATORS_SHARE) * weight / total for arm, weight in weights.items()}
        return {_GENERATORS: _GENERATORS_SHARE, **shares}

    def _batch(self, known: tuple[Known, ...], most_cases: int = _MOST_CASES_A_TASK) -> Batch | None:
        plan, number = self._plan, self._next_batch
        recipe = plan.recipe(number)
        if not recipe:
            return None
        self._next_batch += 1
        recipe = recipe._replace(count=min(recipe.count, most_cases))
        if plan.feedback:
            recipe = steered(recipe, known, self._known_at_start)
        groups = plan.setups(number)
        options = QUICK
        if not self._is_proved(number):
            groups = tuple(tuple(setup for setup in group if setup.oracle.judges_correctness) for group in groups)
            options = CONCRETE
        watched = (
            (setup, self._shelves.shelf_for(setup)) for group in groups for setup in group if plan.watches(setup)
        )
        watchlists = tuple((setup, shelf.watchlist) for setup, shelf in watched if shelf)
        return Batch(recipe, groups, known, plan.baseline, watchlists, options)

    def _is_proved(self, number: int) -> bool:
        """A proof costs ten times what concrete inputs do, and seldom finds more. Missed folds always need one."""
        plan = self._plan
        if number % _PROVED_ONE_IN == 0 or plan.inject or any(fold.name in plan.patterns for fold in FOLDS):
            return True
        # In a run that explores, a case that reaches a new block is proved once it has been shrunk.
        return number < _PROVED_AT_FIRST and not (plan.explores and any(self._shelves))

    def _exploration(
        self, method: Method, setup: Setup, entries: Sequence[Entry], known: tuple[Known, ...], most_cases: int
    ) -> Exploration:
        plan = self._plan
        shelf = self._shelves.shelf_for(setup) if plan.watches(setup) else None
        watchlist = shelf.watchlist if shelf else None
        seed = f"{plan.seed} {method} {self._source.getrandbits(64)}"
        return Exploration(
            method, setup, tuple(entries), watchlist, plan.dialect, known, plan.baseline, seed, most_cases
        )

    def take(self, task: Batch | Exploration, result: BatchResult | ExplorationResult | None, seconds: float) -> None:
        """Call it within a transaction. A task that broke has no result."""
        arm = self._arms.get(task.seed, _GENERATORS) if isinstance(task, Exploration) else _GENERATORS
        tried, shrunk = result if isinstance(result, ExplorationResult) else (result or BatchResult(), [])
        self._shares.spent(arm, seconds)
        for harvest in tried.harvests:
            if shelf := self._shelves.shelf_for(harvest.setup):
                self._shares.reward(arm, shelf.take_harvest(harvest))
        if isinstance(task, Exploration) and arm.shelf:
            if arm.method is Method.IN_TURN:
                # Reaching a block does not provoke it, so its first round of hazards counts as much.
                self._shares.reward(arm, sum(len(entry.blocks) for entry in task.entries if entry.stage == SHRUNK))
                arm.shelf.finish(task.entries, shrunk)
            if self._cases_left is not None and result:
                self._cases_left += task.most_cases - tried.cases.total()

    def credit(self, failure: AnyFailure) -> None:
        """Reward the arm whose failure became a new finding."""
        methods = {Method.SHRINK: Method.IN_TURN, **{method: method for method in _METHOD_WEIGHTS}}
        arm = _GENERATORS
        if failure.pattern in methods:
            shelf = self._shelves.shelf_for(failure.setup)
            arm = _Arm(shelf, methods[Method(failure.pattern)], focused=bool(self._plan.focus))
        self._shares.reward(arm, BLOCKS_A_FINDING)


def _methods_for(shelf: Shelf, *, focused: bool) -> Iterator[Method]:
    yield Method.SCOUT
    if shelf.has_parents(focused=focused):
        yield from (Method.WALK, Method.STACKED, Method.MUTATE)
    if shelf.has_turns_left(focused=focused):
        yield Method.IN_TURN


def _weight_of(shelf: Shelf, back_ends: int) -> float:
    if shelf.setup.tool is Tool.LLC:
        return min(_BACK_END_WEIGHT, _WEIGHT_OF_ALL_BACK_ENDS / back_ends)
    return _INSTCOMBINE_WEIGHT if shelf.name == INSTCOMBINE.name else _OTHER_PASS_WEIGHT
