"""The batches of a counted run. Each follows from the seed and its number, and goes to every target."""

import random
from itertools import islice

from fuzz.campaign.job import Job
from fuzz.campaign.pool import Queue
from fuzz.campaign.request import Request
from fuzz.campaign.routes import Route, Routes
from fuzz.campaign.sources import FOLD_NAMES, GENERATORS, share_of
from fuzz.generate import calls
from fuzz.generate.cases import Recipe
from fuzz.generate.invariants import PATTERN as SINKING
from fuzz.generate.loops import KERNELS
from fuzz.generate.mutators.variants import LARGEST_CASE, Case
from fuzz.generate.patterns import MUTATE
from fuzz.generate.target_intrinsics import PATTERN as TARGET_INTRINSICS
from fuzz.generate.target_intrinsics import has_intrinsics
from fuzz.seeds.files import SeedFile
from oracles.setup import CONCRETE, QUICK
from oracles.targets.flags import abi_flags
from oracles.targets.opt import OPT
from oracles.targets.table import BACK_ENDS
from reference.syntax.dialect import expressible

SOURCE = "numbered"
PATTERNS = (*(source.name for source in GENERATORS), MUTATE)
# These get whole batches.
_APART = (*KERNELS, TARGET_INTRINSICS, SINKING, calls.PATTERN)
_ONLY_IF_NAMED = (TARGET_INTRINSICS, calls.PATTERN)
# The first batches are small, so that a short run soon shows something, and they are proved. Four processes start for
# each back end, and the later size makes that a twentieth of the time.
_FIRST_BATCHES, _FIRST_SIZE, _LATER_SIZE = 3, 200, 600
# A proof costs ten times what concrete inputs do, and seldom finds more. Missed folds always need one.
_PROVED_ONE_IN = 31
# These are guesses.
_SHARE_OF_MUTATE, _FILES_A_BATCH, _SEEDS_A_BATCH = 5, 8, 24


def numbered_job(request: Request, routes: Routes, number: int, most_cases: int | None) -> Job:
    draws = random.Random(f"{request.seed} batch {number}")
    small = min(number, _FIRST_BATCHES)
    first, size = (
        small * _FIRST_SIZE + (number - small) * _LATER_SIZE,
        _FIRST_SIZE if number == small < _FIRST_BATCHES else _LATER_SIZE,
    )
    patterns = _patterns(request, routes, number, draws)
    recipe = Recipe(request.seed, first, min(size, most_cases or size), request.dialect, patterns)
    files = _files(request, draws) if MUTATE in patterns else []
    # Every other batch takes its seeds from one file, and runs one of its RUN lines too.
    lines = files[0].judged_run_lines() if files and number % 2 == 0 and request.flags is None else []
    recipe = recipe._replace(seeds=_seeds(files[:1] if lines else files, request, draws))
    chosen = [*routes.of_run_lines([draws.choice(lines)] if lines else []), *_routes(routes, patterns, draws)]
    if patterns == (TARGET_INTRINSICS,) and routes.targets:
        recipe, chosen = _for_one_machine(request, recipe, chosen, draws)
    wants_proofs = request.inject or not set(request.patterns).isdisjoint(FOLD_NAMES)
    is_proved = patterns[0] not in (*KERNELS, SINKING, calls.PATTERN) and bool(
        wants_proofs or number < _FIRST_BATCHES or number % _PROVED_ONE_IN == 0
    )
    setups = routes.setups(chosen, number if is_proved else None, sinking=patterns == (SINKING,))
    options = QUICK if is_proved else CONCRETE
    return Job(SOURCE, setups, request.dialect, recipe, options=options, reference=is_proved, most_cases=recipe.count)


def _patterns(request: Request, routes: Routes, number: int, draws: random.Random) -> tuple[str, ...]:
    """Each as often as its share."""
    shares: dict[str, float] = {MUTATE if name == Queue.PROGRAMS else name: 1 for name in request.patterns}
    if not shares:
        shares = {each.name: share_of(each, OPT.name, routes) for each in GENERATORS if each.name not in _ONLY_IF_NAMED}
        shares[MUTATE] = _SHARE_OF_MUTATE
        if (number < _FIRST_BATCHES and not request.is_aimed) or (routes.targets and OPT.name not in routes.targets):
            shares.update(dict.fromkeys(KERNELS, 0))
    (drawn,) = draws.choices(list(shares), list(shares.values()))
    if drawn in _APART:
        return (drawn,)
    mixed = [name for name in shares if name not in _APART]
    return tuple(name for name in mixed for _ in range(max(round(shares[name]), 1)))


def _files(request: Request, draws: random.Random) -> list[SeedFile]:
    paths = [(library, path) for library in request.libraries for path in library.files]
    files = (library.read(path, request.toolchains[-1]) for library, path in draws.sample(paths, len(paths)))
    usable = (file for file in files if any(seed.features <= request.dialect for seed in file.seeds))
    return [*(file for file in request.patch_files if file.seeds), *islice(usable, _FILES_A_BATCH)]


def _seeds(files: list[SeedFile], request: Request, draws: random.Random) -> tuple[Case, ...]:
    usable = [
        (file, seed)
        for file in files
        for seed in file.seeds
        if seed.features <= request.dialect and seed.code.size <= LARGEST_CASE
    ]
    drawn = draws.sample(usable, min(len(usable), _SEEDS_A_BATCH))
    return tuple(
        Case(MUTATE, expressible(each, request.dialect), f"{file.path}:@{seed.name}")
        for file, seed in drawn
        if (each := seed.code.function())
    )


def _routes(routes: Routes, patterns: tuple[str, ...], draws: random.Random) -> list[Route]:
    """`opt` runs its usual pass and a drawn one, or for loops and chains a vectorizer."""
    chosen = [routes.drawn(target, draws) for target in routes.targets if target != OPT.name]
    if OPT.name not in routes.targets:
        return chosen
    if patterns[0] in KERNELS:
        return [*routes.vectorizers(patterns[0], 1, draws), *chosen]
    return [*(route for route in routes.main if route.target == OPT.name), routes.drawn(OPT.name, draws), *chosen]


def _for_one_machine(
    request: Request, recipe: Recipe, routes: list[Route], draws: random.Random
) -> tuple[Recipe, list[Route]]:
    """The batch has the intrinsics of one machine, and goes to its back end and to `opt` with its triple."""
    usable = [
        each for each in BACK_ENDS.values() if each.extensions and has_intrinsics(each.extensions[-1], request.dialect)
    ]
    machines = [each for each in usable if each.name in request.targets] or usable * (OPT.name in request.targets)
    if not machines:
        return recipe, routes
    machine = draws.choice(machines)
    flags = request.flags or (*OPT.flags, *abi_flags(machine.flags))
    own = [route for route in routes if route.target == machine.name]
    own = own if request.flags else [route.for_intrinsics_of(machine) for route in own]
    return recipe._replace(extension=machine.extensions[-1]), [Route(OPT.name, flags), *own]
