"""Every source of cases, with its share of the CPU and what makes its next job."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from fuzz.campaign.checks import Checks
from fuzz.campaign.job import Job, Variation
from fuzz.campaign.module_cases import TESTS_PATTERN, ModuleCases
from fuzz.campaign.mutants import MutantPlan, TestRun
from fuzz.campaign.pool import Pool, Queue
from fuzz.campaign.request import Request
from fuzz.campaign.routes import Route, Routes
from fuzz.generate import calls, invariants
from fuzz.generate.cases import Recipe
from fuzz.generate.loops import CHAINS, KERNELS, LOOPS
from fuzz.generate.patterns import IDIOM, RANDOM, VECTOR_SHIFT
from fuzz.generate.swarm import Palette
from fuzz.generate.target_intrinsics import PATTERN as TARGET_INTRINSICS
from fuzz.generate.target_intrinsics import has_intrinsics
from fuzz.seeds.library import TEST_FOLDERS, Kind, Library
from oracles.oracle import Oracle
from oracles.setup import CONCRETE, QUICK, Setup
from oracles.targets.flags import abi_flags, level_flags, without
from oracles.targets.opt import OPT
from oracles.targets.table import BACK_ENDS, TARGETS
from reference.optimizer.driver import FOLDS
from triage.store.catalogue import SAMPLED

FOLD_NAMES = tuple(fold.name for fold in FOLDS)
# A fold's jobs go to all targets at once, and so does a job of this target.
EVERY_TARGET = ""
MUTANTS, _UNMODELLED_TESTS = "mutants", "unmodelled tests"
OF_MODULES = (calls.PATTERN, _UNMODELLED_TESTS)

# The sizes in this file make a job last about a second, of which starting the tools is a twentieth.
# By stage, the instructions of the seeds that one job varies.
_ROOM_FOR_OPT, _ROOM_FOR_COSTLY, _ROOM_FOR_BACK_ENDS = (700, 700, 120, 30), (200, 30, 8, 8), (120, 24, 12, 12)
_SAMPLE = Variation(drawn=8)
# This share of a back end's generated jobs also runs some cases on inputs that Z3 chooses. Not measured.
_WITH_INPUTS_FROM_Z3 = 0.5
# This share of a back end's jobs with drawn flags is compiled for size. Not measured.
_FOR_SIZE = 0.15
# The passes that change how a function is called.
_ACROSS_CALLS = ("default<O2>", "default<O2>", "default<Oz>", "inline", "globalopt,deadargelim,ipsccp,tailcallelim")
# Most tests have nothing that we do not model, and the coordinator reads no more than this many for one job.
_TESTS_TO_LOOK_AT = 30
# A case that is only asked for missed folds gets no verdict, so it does not count.
_ONLY_FOR_COSTS: Mapping[str, Any] = {"options": QUICK, "counts": False, "is_sparing": False, "is_watched": False}


@dataclass
class Supply:
    """What sources make their jobs from."""

    request: Request
    routes: Routes
    pool: Pool
    draws: random.Random
    checks: Checks
    test_runs: tuple[TestRun, ...] = ()
    # How many cases each pattern has generated for each target.
    generated: Counter[tuple[str, str]] = field(default_factory=Counter)
    _tests: dict[str, list[tuple[Library, str]]] = field(default_factory=dict)

    def unmodelled_tests(self, target: str) -> list[tuple[Library, str]]:
        """The back end's files among LLVM's tests that are yet to be tried as they are, in a random order."""
        if target not in self._tests:
            libraries = (each for each in self.request.libraries if each.kind is Kind.LLVM_TESTS)
            paths = [(each, path) for each in libraries for path in each.files]
            own = [each for each in paths if each[1].startswith(f"{TEST_FOLDERS.get(target)}/")]
            self._tests[target] = self.draws.sample(own, len(own))
        return self._tests[target]

    def job(self, source: str, routes: Iterable[Route], *, missed_folds: bool = False, **fields: Any) -> Job:
        """It has no setups if every toolchain refuses the routes."""
        return self.job_of(
            source, self.routes.setups(routes, self.draws.getrandbits(8) if missed_folds else None), **fields
        )

    def job_of(self, source: str, setups: tuple[tuple[Setup, ...], ...], **fields: Any) -> Job:
        key, request = f"{self.request.seed} {self.draws.getrandbits(64)}", self.request
        return Job(source, setups, request.dialect, key=key, **{"is_sparing": request.feedback, **fields})

    def recipe(self, pattern: str, target: str, count: int, palette: Palette = "any") -> Recipe:
        first = self.generated[pattern, target]
        self.generated[pattern, target] += count
        return Recipe(self.request.seed, first, count, self.request.dialect, (pattern,), palette=palette)

    def aims_at_size(self, target: str) -> bool:
        return target != OPT.name and self.draws.random() < _FOR_SIZE

    def palette(self, target: str) -> Palette:
        """`opt` folds most types alike, but its vectorizers need whole registers. A scalar is quick for a back end."""
        return self.draws.choice(("small", "small", "small", "any") if target == OPT.name else ("any", "any", "scalar"))


class Source(NamedTuple):
    name: str
    # Its share of the CPU that `opt` gets, and of that which a back end gets. Those for every target have one share.
    for_opt: float
    for_back_ends: float
    next_job: Callable[[Supply, str, str], Job | None]
    for_every_target: bool = False


def _fold(supply: Supply, name: str, _: str) -> Job:
    """Its cases are proved, and each oracle for missed folds may get them."""
    recipe = supply.recipe(name, EVERY_TARGET, 12 if supply.generated[name, EVERY_TARGET] else 8)
    variation = Variation(drawn=1 if recipe.first else 0)
    return supply.job(
        name, supply.routes.main, missed_folds=True, recipe=recipe, variation=variation, options=QUICK, reference=True
    )


def _vector_shift(supply: Supply, name: str, target: str) -> Job:
    """A seed from Hypothesis costs as much as fifteen variants for `opt`, so each gets a whole round of those."""
    is_opt = target == OPT.name
    recipe = supply.recipe(name, target, 50, supply.palette(target) if is_opt else "any")
    variation = Variation(round=1) if is_opt else Variation(drawn=6)
    route = supply.routes.drawn(target, supply.draws)
    return supply.job(name, [route], recipe=recipe, variation=variation, aims_at_size=supply.aims_at_size(target))


def _generated(count: int, supply: Supply, name: str, target: str) -> Job:
    # The sweep is on common types.
    palette = "any" if name == RANDOM and not supply.generated[name, target] else supply.palette(target)
    recipe = supply.recipe(name, target, count if target == OPT.name else min(count, 400), palette)
    options = QUICK if target != OPT.name and supply.draws.random() < _WITH_INPUTS_FROM_Z3 else CONCRETE
    route = supply.routes.drawn(target, supply.draws)
    return supply.job(name, [route], recipe=recipe, options=options, aims_at_size=supply.aims_at_size(target))


def _kernels(supply: Supply, name: str, target: str) -> Job:
    """Each loop or chain goes through several pipelines of the vectorizers, and a few are judged under each."""
    if target != OPT.name:
        routes, count = [supply.routes.drawn(target, supply.draws)], 16
    else:
        routes, count = supply.routes.vectorizers(name, 4, supply.draws), 80
    return supply.job(name, routes, recipe=supply.recipe(name, target, count), is_sparing=True)


def _target_intrinsics(supply: Supply, name: str, target: str) -> Job | None:
    """`opt` folds a machine's own intrinsics only given its triple."""
    request, machines = supply.request, [each for each in BACK_ENDS.values() if target in (OPT.name, each.name)]
    usable = [each for each in machines if each.extensions and has_intrinsics(each.extensions[-1], request.dialect)]
    if not usable:
        return None
    machine, route = supply.draws.choice(usable), supply.routes.drawn(target, supply.draws)
    if target == OPT.name and request.flags is None:
        route = Route(target, (route.flags[0], *abi_flags(machine.flags)))
    elif request.flags is None:
        route = route.for_intrinsics_of(machine)
    return supply.job(name, [route], recipe=supply.recipe(name, target, 300)._replace(extension=machine.extensions[-1]))


def _calls(supply: Supply, name: str, target: str) -> Job | None:
    """Only code that runs can show a fault in them, so `opt` gets the triple of a back end too."""
    if target != OPT.name and not TARGETS[target].judges_values:
        return None
    route = supply.routes.drawn(target, supply.draws)
    if target == OPT.name and not supply.request.is_aimed:
        machine = supply.draws.choice([each for each in BACK_ENDS.values() if not each.fallback])
        route = Route(target, (f"-passes={supply.draws.choice(_ACROSS_CALLS)}", *abi_flags(machine.flags)))
    job = supply.job(name, [route], recipe=supply.recipe(name, target, 60), is_watched=False)
    return job if job.setups else None


def _tests_as_they_are(supply: Supply, name: str, target: str) -> Job | None:
    """The functions of a test that we do not model, under a RUN line's flags but at any level."""
    waiting = [] if supply.request.patterns else supply.unmodelled_tests(target)
    for _ in range(min(len(waiting), _TESTS_TO_LOOK_AT)):
        library, path = waiting.pop()
        file = library.read(path, supply.request.toolchains[-1])
        routes = [each for each in supply.routes.of_run_lines(file.judged_run_lines()) if each.target == target]
        if file.unmodelled and routes:
            flags = supply.draws.choice(routes).flags
            route = Route(target, (*without(flags, *level_flags(flags)), supply.draws.choice(("-O2", "-O2", "-O0"))))
            module = ModuleCases(TESTS_PATTERN, path, *file.unmodelled)
            if (job := supply.job(name, [route], module=module, is_watched=False)).setups:
                return job
    return None


def _invariants(supply: Supply, name: str, target: str) -> Job | None:
    """Each loop goes once to each CPU. The first few are judged too, since they differ only in a few operations."""
    routes, done = supply.routes.with_each_cpu(target), supply.generated[name, target]
    turn = done // invariants.loop_count()
    if target == OPT.name or turn >= len(routes):
        return None
    recipe = supply.recipe(name, target, 150 if done else 10)
    if not done:
        return supply.job_of(name, supply.routes.setups(routes[:1], sinking=True), recipe=recipe, is_sparing=False)
    setups = supply.routes.real_code_setups(routes[turn], only=Oracle.SINKING)
    return supply.job_of(name, setups, recipe=recipe, **_ONLY_FOR_COSTS)


def _against_an_older_release(supply: Supply, name: str, target: str) -> Job | None:
    route = supply.draws.choice(supply.routes.with_each_cpu(target))
    if not (setups := supply.routes.real_code_setups(route, only=Oracle.REGRESSION)):
        return None
    return supply.job_of(
        name, setups, recipe=supply.recipe(supply.draws.choice(list(KERNELS)), target, 12), **_ONLY_FOR_COSTS
    )


def real_code(supply: Supply, name: str, target: str) -> Job | None:
    """Each seed is asked on one CPU. A search costs most for a slice, and a run most for a loop."""
    if not (seeds := supply.pool.take(Queue.PROGRAMS, target, [400] * 4)):
        return None
    setups = supply.routes.real_code_setups(supply.draws.choice(supply.routes.with_each_cpu(target)))
    return supply.job_of(name, setups, seeds=tuple(seeds), **_ONLY_FOR_COSTS)


def next_round(supply: Supply, name: str, target: str) -> Job | None:
    """The seeds that are due their variants. Where a whole round is costly, a seed first gets a sample."""
    is_cheap = Queue(name) not in (Queue.COSTLY_SEEDS, Queue.COSTLY_CATALOGUE)
    room = _ROOM_FOR_BACK_ENDS if target != OPT.name else _ROOM_FOR_OPT if is_cheap else _ROOM_FOR_COSTLY
    if not (seeds := supply.pool.take(Queue(name), target, room)):
        return None
    variation = _SAMPLE if seeds[0].stage == SAMPLED else Variation(round=seeds[0].stage)
    return supply.job(name, [Route(target, seeds[0].flags)], seeds=tuple(seeds), variation=variation)


def _drawn(variation: Variation, supply: Supply, name: str, target: str) -> Job | None:
    """Most faults that one mutation does not show need two or three at once."""
    if not (seeds := supply.pool.parents(target, 80 if target == OPT.name else 12, supply.draws)):
        return None
    return supply.job(name, [Route(target, seeds[0].flags)], seeds=tuple(seeds), variation=variation)


def _borrowed(supply: Supply, name: str, target: str) -> Job | None:
    """A seed that was written for one tool or machine is new to the others."""
    lender = supply.draws.choice(supply.routes.targets)
    if supply.request.is_aimed or not (seeds := supply.pool.parents(lender, 80, supply.draws)):
        return None
    route = supply.routes.drawn(target, supply.draws)
    return supply.job(
        name, [route], seeds=tuple(seeds), variation=Variation(drawn=4), aims_at_size=supply.aims_at_size(target)
    )


def as_they_are(supply: Supply, name: str, target: str) -> Job | None:
    """A user's seeds for a verdict, what reached new blocks for a proof, or any seeds for what they reach."""
    queue = Queue(name)
    room = {Queue.REPLAY: 800, Queue.PROOFS: 200, Queue.SCOUTING: 12_000 if target == OPT.name else 2000}[queue]
    if not (seeds := supply.pool.take(queue, target, [room] * 4)):
        return None
    routes = [Route(target, seeds[0].flags)]
    if queue is Queue.SCOUTING:
        return supply.job(name, routes, seeds=tuple(seeds), counts=False, is_scouting=True)
    is_replay = queue is Queue.REPLAY
    proved = {"options": QUICK, "counts": False, "is_sparing": not is_replay}
    return supply.job(name, routes, missed_folds=not is_replay, seeds=tuple(seeds), **proved)


_STACKED = Variation(drawn=48, depths=(2, 2, 3, 3, 4), lines_only=True, with_seed=False)
_GROWN = Variation(drawn=24, depths=(1, 1, 2, 2, 3), with_seed=False)

# What a seed gets in each of its turns for the mutants. After these it gets the last two again.
_FOR_MUTANTS = (Variation(round=2, from_the_first_round=True), Variation(round=3), _STACKED, _GROWN)
# The instructions of such a job's seeds, and the CPU that its mutants get. Those left over come first in the next.
_ROOM_FOR_MUTANTS, _ROOM_FOR_MUTANTS_OF_LLC, _SECONDS_FOR_MUTANTS = 40, 10, 3


def _open_checks(supply: Supply, name: str, target: str) -> Job | None:
    """Variants of the seeds that run the checks about which least is known, and the mutants that skip those."""
    is_opt = target == OPT.name
    # A missing test is most use beside the patch's own.
    tested = {test.setup.target.name for test in supply.test_runs} - {OPT.name}
    if not is_opt and tested and target not in tested:
        return None
    if not (due := supply.checks.due(target, _ROOM_FOR_MUTANTS if is_opt else _ROOM_FOR_MUTANTS_OF_LLC)):
        return None
    variation = _FOR_MUTANTS[due.turns if due.turns < len(_FOR_MUTANTS) else due.turns % 2 - 2]
    variation = variation._replace(drawn=variation.drawn * (8 if is_opt else 2))
    # Only the last toolchain has mutants.
    groups = supply.routes.setups([Route(target, due.seeds[0].flags)])
    setups = tuple(group for group in groups if group[0].toolchain == supply.request.toolchains[-1])
    plan = MutantPlan(due.mutants, supply.test_runs, _SECONDS_FOR_MUTANTS)
    return supply.job_of(name, setups, seeds=due.seeds, variation=variation, plan=plan)


# The shares were set by the rows that each source gave for its CPU in a few single runs, which a run's summary shows.
GENERATORS = (
    *(Source(name, 0.6, 0, _fold, for_every_target=True) for name in FOLD_NAMES),
    Source(VECTOR_SHIFT, 5, 10, _vector_shift),
    Source(IDIOM, 10, 8, partial(_generated, 2500)),
    Source(RANDOM, 2, 12, partial(_generated, 1500)),
    Source("float", 8, 12, partial(_generated, 1200)),
    Source("intrinsic", 2, 5, partial(_generated, 300)),
    Source("memory", 2, 6, partial(_generated, 400)),
    Source("branches", 1, 1, partial(_generated, 400)),
    Source(LOOPS, 25, 1, _kernels),
    Source(CHAINS, 25, 1, _kernels),
    Source(TARGET_INTRINSICS, 2, 6, _target_intrinsics),
    Source(invariants.PATTERN, 0, 5, _invariants),
    Source(calls.PATTERN, 2, 10, _calls),
)
ON_THE_POOL = (
    Source(Queue.PATCH, 80, 80, next_round),
    Source(Queue.DIFFERING, 80, 80, next_round),
    Source(MUTANTS, 150, 100, _open_checks),
    Source(Queue.SEEDS, 500, 40, next_round),
    Source(Queue.LATER_ROUNDS, 70, 10, next_round),
    Source(Queue.COSTLY_SEEDS, 20, 5, next_round),
    Source(Queue.CATALOGUE, 70, 25, next_round),
    Source(Queue.COSTLY_CATALOGUE, 4, 4, next_round),
    Source("stacked", 10, 3, partial(_drawn, _STACKED)),
    Source("grown", 8, 5, partial(_drawn, _GROWN)),
    Source("borrowed", 0, 25, _borrowed),
    Source(Queue.PROOFS, 1.5, 3, as_they_are),
    Source(Queue.SCOUTING, 100, 50, as_they_are),
    Source(Queue.PROGRAMS, 30, 10, real_code),
    Source(_UNMODELLED_TESTS, 0, 6, _tests_as_they_are),
    Source("slowdowns", 0, 3, _against_an_older_release),
)
REPLAYS = Source(Queue.REPLAY, 5, 5, as_they_are)
# What a run's flags or focus make of the share of loops or chains, if they aim at their vectorizers or away from them.
_SHARE_OF_AIMED_KERNELS = {True: 100, False: 0}


def share_of(source: Source, target: str, routes: Routes) -> float:
    usual = source.for_opt if target in (OPT.name, EVERY_TARGET) else source.for_back_ends
    aim = routes.aim_at_kernels(source.name) if source.name in KERNELS else None
    return usual if aim is None else _SHARE_OF_AIMED_KERNELS[aim]
