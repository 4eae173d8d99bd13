"""Feed the pool from the run's seed files, as far as it needs them. Workers read those that are not cached."""

import random
import shlex
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from fuzz.campaign.mutants import TestRun
from fuzz.campaign.pool import Pool, Queue
from fuzz.campaign.request import Request
from fuzz.campaign.routes import Route, Routes
from fuzz.campaign.whole_files import ModuleReplay, PatchTest
from fuzz.generate.mutators.variants import LARGEST_CASE
from fuzz.generate.patterns import MUTATE
from fuzz.patches.patch import TestFile
from fuzz.seeds.files import SeedFile, Use, read_seeds
from fuzz.seeds.library import OPTIMIZER_TESTS, TEST_FOLDERS, Kind, Library
from fuzz.seeds.real_code import RealCode
from oracles.llvm.toolchain import Toolchain
from oracles.modules.outline import Outline
from oracles.modules.run_lines import RunLine, passes_of
from oracles.registry import with_triple
from oracles.setup import Setup
from oracles.targets.opt import OPT
from reference.errors import InvalidIR
from triage.store.catalogue import Seed

# A task reads about this many characters, which takes half a second. The coordinator loads this many cached seeds
# between two tasks.
_CHARACTERS_A_TASK, _FILES_A_TASK, _CACHED_SEEDS_AT_A_TIME = 600_000, 40, 3000
# No more of LLVM's tests are read while this many seeds wait for their first variants, which bounds the memory.
_ENOUGH_FOR_OPT, _ENOUGH_FOR_A_BACK_END = 50_000, 4000
# With a focus they wait to be scouted, and to read far ahead would only take time from that.
_ENOUGH_TO_SCOUT = 2500
# The RUN lines of one test mostly differ in little, so its seeds take only this many. Not measured.
_RUN_LINES_A_TEST = 2
# What a seed is worth beside one that is meant for the run's passes: that of another pass, that of a file which the
# patch touches, and that of the patch itself.
_WORTH_FOR_ANOTHER_PASS, _WORTH_BESIDE_THE_PATCHS_TESTS, _WORTH_OF_A_PATCH = 0.05, 10, 1000
# A slowdown matters most in a loop. A guess.
_WORTH_WITHOUT_A_LOOP = 0.2


class ReadFiles(NamedTuple):
    """The task that reads seed files. `library` is a place in the request's."""

    library: int
    texts: dict[str, str]
    toolchain: Toolchain
    as_modules: bool
    cpu_limit: float = 120

    def pieces(self) -> list["ReadFiles"]:
        return [self._replace(texts={path: text}) for path, text in self.texts.items()] if len(self.texts) > 1 else []

    def perform(self) -> list[SeedFile]:
        return [read_seeds(*each, self.toolchain, as_module=self.as_modules) for each in self.texts.items()]


class _Unread(NamedTuple):
    library: int
    # The targets that the files are for, or none if they are to be read in any case.
    targets: tuple[str, ...]
    paths: deque[str]


class Reading:
    def __init__(
        self, request: Request, routes: Routes, pool: Pool, say: Callable[[str], None], *, for_variants: bool
    ) -> None:
        self._request, self._routes, self._pool, self._say = request, routes, pool, say
        asked = set(request.patterns)
        self._is_for_variants = for_variants and (not request.patterns or bool(asked & {MUTATE, Queue.PROGRAMS}))
        # What waits to be asked for missed folds. A gate has no time for that, and a focus nothing to say about it.
        self._real_code = RealCode()
        # Whether the user named some programs, or that pattern. A counted run then asks about them all.
        self.owes_programs = self._names_programs = Queue.PROGRAMS in asked
        self._wants_programs = (not asked or Queue.PROGRAMS in asked) and not (request.is_gate or request.focus)
        self._draws, self._toolchain = random.Random(f"{request.seed} reading"), request.toolchains[-1]
        self._unread = deque(self._to_read() if request.limits.allows_cases else ())
        self._modules: deque[tuple[SeedFile, Callable[[], str]]] = deque()
        self.uses: Counter[Use] = Counter()
        self.files, self.files_read, self.given_out = sum(len(each.paths) for each in self._unread), 0, 0
        self.patch_tests: deque[PatchTest] = deque()
        self.test_runs: list[TestRun] = []
        for file, test in zip(request.patch_files, request.patch.tests, strict=True):
            if request.limits.allows_cases:
                self._take_patch_file(file, test)

    def _to_read(self) -> Iterator[_Unread]:
        for number, library in enumerate(self._request.libraries):
            paths = self._draws.sample(list(library.files), len(library.files))
            if self._is_owed(library) or (library.kind is Kind.PLAIN and self._is_for_variants):
                yield _Unread(number, (), deque(sorted(paths, key=self._worth_of, reverse=True)))
            elif self._is_for_variants:
                folders = {target: TEST_FOLDERS.get(target, OPTIMIZER_TESTS) for target in self._routes.targets}
                for folder in dict.fromkeys(folders.values()):
                    own = self._worth_reading([path for path in paths if path.startswith(f"{folder}/")])
                    yield _Unread(number, tuple(each for each in folders if folders[each] == folder), deque(own))

    def _worth_reading(self, tests: list[str]) -> list[str]:
        """The worthiest first. A short run with a focus has no time for other passes' tests, if its own has some."""
        worths = {path: self._worth_of(path) for path in tests}
        if self._request.focus and self._request.limits.is_short:
            tests = [path for path in tests if worths[path] > _WORTH_FOR_ANOTHER_PASS] or tests
        return sorted(tests, key=worths.__getitem__, reverse=True)

    def _worth_of(self, path: str) -> float:
        request = self._request
        if any(test.path.endswith(f"/{path}") for test in request.patch.tests):
            return _WORTH_BESIDE_THE_PATCHS_TESTS
        if path.startswith(OPTIMIZER_TESTS) and self._is_for_another_pass(path):
            return _WORTH_FOR_ANOTHER_PASS
        return 1 + request.focus.likeness_of(path)

    def _is_owed(self, library: Library) -> bool:
        return library.kind is Kind.GIVEN or (library.kind is Kind.PLAIN and self._names_programs)

    def _is_for_another_pass(self, path: str) -> bool:
        """LLVM names a folder of tests after its pass, and InstCombine runs InstSimplify too."""
        return bool(self._passes) and self._passes.isdisjoint(path.lower().split("/"))

    @cached_property
    def _passes(self) -> set[str]:
        routes = self._routes.main if self._request.is_aimed else []
        names = {
            name.replace("-", "") for route in routes if route.target == OPT.name for name in passes_of(route.flags)
        }
        return names | {"instsimplify"} if "instcombine" in names else names

    @property
    def has_given_files_left(self) -> bool:
        unread = any(each.paths and self._request.libraries[each.library].kind is Kind.GIVEN for each in self._unread)
        return unread or self.given_out > 0

    @property
    def has_modules_left(self) -> bool:
        return bool(self._modules)

    def next_task(self) -> ReadFiles | None:
        """Loads some files that are cached, and gives a task for some that are not."""
        for _ in range(len(self._unread)):
            self._unread.rotate(-1)
            if self._is_needed(self._unread[-1]) and (task := self._load(self._unread[-1])):
                return task
        return None

    def next_given(self) -> ReadFiles | None:
        """The same for the files that the user asked for. It gives nothing only once all are loaded or given out."""
        for unread in (each for each in self._unread if self._is_owed(self._request.libraries[each.library])):
            while unread.paths:
                if task := self._load(unread):
                    return task
        return None

    def _queue_programs(self) -> None:
        """Once all programs are read, since the commonest shapes go first and each has to know all its places."""
        libraries = self._request.libraries
        if self.given_out or any(x.paths and libraries[x.library].kind is not Kind.LLVM_TESTS for x in self._unread):
            return
        compares = len(self._request.toolchains) > 1
        routes = {route.target: route for route in self._routes.main}.values()
        for shape in self._real_code.commonest_first():
            code, has_loop = shape.code, "phi" in shape.code.shape.split()
            for route in routes:
                if route.target == OPT.name:
                    worth = shape.commonness if shape.occurrences and not has_loop else 0
                else:
                    worth = (1 + shape.commonness) * (1 if has_loop else _WORTH_WITHOUT_A_LOOP * compares)
                if worth:
                    seed = Seed(code, *route, Queue.PROGRAMS, shape.origin, worth=worth, occurrences=shape.occurrences)
                    self._pool.add(Queue.PROGRAMS, seed)
        self._real_code = RealCode()

    def _is_needed(self, unread: _Unread) -> bool:
        if self._request.focus:
            return sum(self._pool.fresh[Queue.SCOUTING, target] for target in unread.targets) < _ENOUGH_TO_SCOUT
        waiting = sum(self._pool.fresh[Queue.SEEDS, target] for target in unread.targets)
        return waiting < (_ENOUGH_FOR_OPT if OPT.name in unread.targets else _ENOUGH_FOR_A_BACK_END)

    def _load(self, unread: _Unread) -> ReadFiles | None:
        library, texts, characters, seeds = self._request.libraries[unread.library], dict[str, str](), 0, 0
        while unread.paths and characters < _CHARACTERS_A_TASK and len(texts) < _FILES_A_TASK:
            path = unread.paths.popleft()
            try:
                if not (file := library.cached(path)):
                    texts[path] = library.text(path, self._toolchain)
                    characters += len(texts[path])
                    continue
            except InvalidIR as error:
                file = SeedFile.invalid(path, error)
            self._take_file(library, file)
            if (seeds := seeds + len(file.seeds)) > _CACHED_SEEDS_AT_A_TIME:
                break
        is_given = library.kind is Kind.GIVEN
        self.given_out += len(texts) * is_given
        self._queue_programs()
        return ReadFiles(unread.library, texts, self._toolchain, is_given) if texts else None

    def take(self, task: ReadFiles, files: list[SeedFile]) -> None:
        library = self._request.libraries[task.library]
        self.given_out -= len(task.texts) * task.as_modules
        for file in files:
            library.keep(file)
            self._take_file(library, file)
        self._queue_programs()

    def _take_file(self, library: Library, file: SeedFile) -> None:
        self.files_read += 1
        if file.error and library.kind is Kind.GIVEN:
            self._say(f"skipped {file.error}")
        if file.is_module:
            self._modules.append((file, lambda: library.text(file.path, self._toolchain)))
        if self._wants_programs:
            is_test = library.kind is Kind.LLVM_TESTS and len(self._request.toolchains) > 1
            self._real_code.add(library.name, file, self._request.dialect, also_tests=is_test)
            self.owes_programs |= file.is_compiled and library.kind is Kind.GIVEN
        own, worth = self._routes.of_run_lines(file.judged_run_lines()), 1.0
        routes = [*own, *self._routes.main]
        if library.kind is Kind.LLVM_TESTS and self._request.is_aimed:
            main = [x for x in self._routes.main if (x.target == OPT.name) == file.path.startswith(OPTIMIZER_TESTS)]
            fitting = [route for route in own if any(route.component == each.component for each in main)]
            routes, worth = [self._draws.choice(fitting or main)], self._worth_of(file.path)
        elif library.kind is Kind.LLVM_TESTS:
            routes = self._draws.sample(own, min(len(own), _RUN_LINES_A_TEST))
        pieces = {seed.code for seed in file.seeds if seed.is_piece}
        for seed in self._seeds_of(file, routes):
            if library.kind is Kind.GIVEN and seed.code not in pieces:
                self._pool.add(Queue.REPLAY, replace(seed))
            if self._is_for_variants and self._request.focus:
                self._pool.add(Queue.SCOUTING, replace(seed, worth=worth))
            # With a focus, the others get variants only if scouting shows that they enter it or reach new blocks.
            if self._is_for_variants and (library.kind is Kind.GIVEN or not self._request.focus):
                self._pool.add_for_variants(Queue.SEEDS if seed.code.is_straight else Queue.COSTLY_SEEDS, seed, worth)

    def _seeds_of(self, file: SeedFile, routes: list[Route]) -> Iterator[Seed]:
        self.uses.update(dict(file.left_out))
        for name, code, features, *_ in file.seeds if routes else ():
            is_readable = features <= self._request.dialect
            self.uses[Use.SEED if is_readable else Use.FOREIGN] += 1
            for route in dict.fromkeys(routes) if is_readable and code.size <= LARGEST_CASE else ():
                yield Seed(code, *route, MUTATE, f"{file.path}:@{name}")

    def _take_patch_file(self, file: SeedFile, test: TestFile) -> None:
        """Each test is judged as it is under its RUN lines, or under the usual flags if it shows none."""
        own = self._routes.of_run_lines(file.judged_run_lines())
        for seed in self._seeds_of(file, [*own, *self._routes.main]):
            worth = _WORTH_OF_A_PATCH if (seed.target, seed.flags) in own or not own else _WORTH_BESIDE_THE_PATCHS_TESTS
            self._pool.add_for_variants(Queue.PATCH, seed, worth, in_focus=True)
        if not file.is_module:
            return
        self._modules.append((file, lambda: test.touched))
        touched, whole = (Outline(text).without_assembly() for text in (test.touched, test.whole))
        for toolchain in self._request.toolchains:
            judged = self._setups_for(file, [line for line in file.run_lines if line.judges_values], toolchain)
            self.patch_tests += (PatchTest(file.path, touched, setup) for setup in judged)
        self.test_runs += (TestRun(whole, setup) for setup in self._setups_for(file, file.run_lines, self._toolchain))

    def _setups_for(self, file: SeedFile, lines: Sequence[RunLine], toolchain: Toolchain) -> list[Setup]:
        groups = self._routes.setups(self._routes.of_run_lines(lines))
        usual = [setup for setup in self._routes.main_setups if setup.toolchain == toolchain]
        setups = next((group for group in groups if group[0].toolchain == toolchain), usual)
        return list(dict.fromkeys(with_triple(each, file.triple) for each in setups))

    def next_module(self) -> ModuleReplay | None:
        if not self._modules:
            return None
        file, text = self._modules.popleft()
        groups = self._routes.setups([*self._routes.of_run_lines(file.run_lines), *self._routes.main])
        return ModuleReplay(file.path, text(), tuple(setup for group in groups for setup in group))

    def left_out(self) -> Iterator[str]:
        """A sentence for each part of the patch and of `--corpus` that was not judged. Ask once the run has ended."""
        yield from self._request.patch.left_out
        yield from (f"{test.path} was not tried" for test in self.patch_tests)
        if self.has_given_files_left or self._modules or self._pool.has_seeds(Queue.REPLAY):
            yield "some files of --corpus were not tried"
        for file in self._request.patch_files:
            if not file.is_module:
                yield f"LLVM rejects what is added to {file.path}"
            for line in (line for line in file.run_lines if not line.portable):
                groups = self._routes.setups(self._routes.of_run_lines([line]))
                if not line.judges_values or len(groups) < len(self._request.toolchains):
                    yield f"{file.path} is not judged on {line.target} under {shlex.join(line.flags)}"
