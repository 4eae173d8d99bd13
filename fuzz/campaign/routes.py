"""Where cases go: the targets and flags of a run, and the setups that each toolchain makes of them."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from fuzz.campaign.focus.setups import setups_that_run
from fuzz.campaign.machine_flags import draw_flags
from fuzz.campaign.request import Request
from fuzz.generate.loops import CHAINS, LOOPS
from oracles.errors import ToolError
from oracles.llvm.coverage.components import PIPELINE
from oracles.llvm.toolchain import Toolchain, refusal_of
from oracles.llvm.versions import version_key
from oracles.missed.variants import VARIANTS
from oracles.oracle import Oracle
from oracles.registry import correctness_setup, cost_setups, instruction_setups, real_code_setups
from oracles.setup import Setup, component_of
from oracles.targets.flags import VERIFY_MACHINE_CODE, Flags
from oracles.targets.opt import OPT
from oracles.targets.table import TARGETS, varied
from oracles.targets.target import BackEnd, Tool
from oracles.targets.vectorizers import LOAD_STORE, LOOP_VECTORIZE, SLP, UNROLL, WHOLE_PIPELINE, draw_pipeline

# The weights of this file are guesses. InstCombine has most of the folds. A function that a pass leaves alone needs no
# judging, so the others are cheap.
_PASS_WEIGHTS = {"instcombine": 10, "vector-combine": 4, "slp-vectorizer": 1, "default<O2>": 0.5}
_VECTORIZER_WEIGHTS = {
    LOOPS: {LOOP_VECTORIZE: 15, UNROLL: 4, WHOLE_PIPELINE: 1},
    CHAINS: {SLP: 20, LOAD_STORE: 2, WHOLE_PIPELINE: 1},
}
# A toolchain may have been built without most targets, so a refused pipeline is drawn again.
_MOST_DRAWS = 40
# These oracles run `opt` several more times for a case, so they take turns.
_TAKING_TURNS = (*VARIANTS, Oracle.REGRESSION)


class Route(NamedTuple):
    target: str
    flags: Flags

    def for_intrinsics_of(self, machine: BackEnd) -> "Route":
        """Its back end's usual route, if the flags choose a variant that lacks those intrinsics."""
        return self if machine.under(self.flags).extensions else Route(self.target, machine.flags)

    @property
    def component(self) -> str:
        return component_of(TARGETS[self.target], self.flags).name


class Routes:
    def __init__(self, request: Request) -> None:
        self._request = request

    @cached_property
    def usable(self) -> dict[Toolchain, list[str]]:
        """For each toolchain, the targets that it was built with."""
        request, usable = self._request, {}
        for toolchain in request.toolchains if request.targets else ():
            refusals = {name: correctness_setup(toolchain, name, request.flags).refusal() for name in request.targets}
            usable[toolchain] = [target for target, refusal in refusals.items() if not refusal]
            if not usable[toolchain]:
                raise ToolError(refusals[request.targets[0]])
        return usable

    @cached_property
    def main_setups(self) -> list[Setup]:
        """For each toolchain and target, the setup with the usual flags, or those that run the focus."""
        request, main = self._request, []
        for toolchain, targets in self.usable.items():
            plain = [correctness_setup(toolchain, target, request.flags) for target in targets]
            main += setups_that_run(request, plain) if request.focus and request.flags is None else plain
        return main

    @cached_property
    def main(self) -> list[Route]:
        return list(dict.fromkeys(Route(setup.target.name, setup.flags) for setup in self.main_setups))

    @cached_property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(route.target for route in self.main))

    def watches(self, setup: Setup) -> bool:
        """Several passes together cost many runs to credit a block, so they are watched only where the user asked."""
        name = setup.component.name
        return setup.oracle.judges_correctness and (self._request.is_aimed or (name != PIPELINE and "," not in name))

    def setups(
        self, routes: Iterable[Route], turn: int | None = None, *, sinking: bool = False
    ) -> tuple[tuple[Setup, ...], ...]:
        """For each toolchain, its setups for the routes that it accepts. With a `turn`, for missed folds too."""
        request, routes = self._request, list(dict.fromkeys(routes))
        groups = []
        for older, toolchain in self._with_the_next_older:
            own = [route for route in routes if route.target in self.usable[toolchain]]
            group = [correctness_setup(toolchain, *route) for route in own]
            group += [
                each for setup in group if VERIFY_MACHINE_CODE in setup.flags for each in instruction_setups(setup)
            ]
            # A missed fold is code that did not run, so a focus has nothing to say about it.
            for target in (
                dict.fromkeys(route.target for route in own) if turn is not None and not request.focus else ()
            ):
                due = _TAKING_TURNS[(turn or 0) % len(_TAKING_TURNS)]
                costs = cost_setups(toolchain, target, request.flags, older)
                group += (setup for setup in costs if setup.oracle is due or setup.oracle not in _TAKING_TURNS)
            if sinking:
                group += (x for route in own for x in real_code_setups(toolchain, *route, None) if x.tool is Tool.LLC)
            groups.append(tuple(replace(setup, inject=request.inject) for setup in group if not setup.refusal()))
        return tuple(filter(None, groups))

    def real_code_setups(self, route: Route, *, only: Oracle | None = None) -> tuple[tuple[Setup, ...], ...]:
        """For each toolchain, its setups for missed folds in loops and real code, if the route has any."""
        groups = (
            real_code_setups(toolchain, *route, older)
            for older, toolchain in self._with_the_next_older
            if route.target in self.usable[toolchain]
        )
        wanted = (tuple(x for x in group if only in (None, x.oracle) and not x.refusal()) for group in groups)
        return () if self._request.focus else tuple(filter(None, wanted))

    @cached_property
    def _with_the_next_older(self) -> list[tuple[Toolchain | None, Toolchain]]:
        ordered = sorted(self.usable, key=lambda each: version_key(each.version))
        return list(zip([None, *ordered], ordered, strict=False))

    def with_each_cpu(self, target: str) -> list[Route]:
        """The target's usual route, and then one for each further set of features whose code can be run here."""
        usual = [route for route in self.main if route.target == target][:1]
        if self._request.flags is not None or target == OPT.name:
            return usual
        routes = (Route(target, varied(TARGETS[target], flags)) for flags in TARGETS[target].variations if flags)
        return list(dict.fromkeys((*usual, *filter(self._works, routes))))

    def _works(self, route: Route) -> bool:
        plain = [setup for setup in self.main_setups if setup.target.name == route.target]
        pairs = [(setup, replace(setup, flags=route.flags)) for setup in plain]
        return all(not new.refusal() and bool(new.obstacle()) == bool(old.obstacle()) for old, new in pairs)

    def drawn(self, target: str, draws: random.Random) -> Route:
        """The target with flags for one job. Drawn flags that do not work here give way to its usual ones."""
        usual = draws.choice([route for route in self.main if route.target == target])
        if self._request.flags is not None or (self._request.focus and target == OPT.name):
            return usual
        own, toolchain = TARGETS[target], self._request.toolchains[-1]
        route = Route(target, draw_flags(toolchain, own, draws) if isinstance(own, BackEnd) else _draw_pipeline(draws))
        return route if self._works(route) else usual

    def vectorizers(self, pattern: str, count: int, draws: random.Random) -> list[Route]:
        """Pipelines for loops or chains. If the focus lies in one of their vectorizers, they are all that one's."""
        request, usual = self._request, _VECTORIZER_WEIGHTS[pattern]
        if request.flags is not None:
            return [Route(OPT.name, request.flags)]

        def accepts(flags: Flags) -> bool:
            return not any(
                refusal_of(each.opt_command(flags)) for each in (*request.toolchains, request.baseline) if each
            )

        weights = {name: usual[name] for name in self._passes if name in usual} or usual
        drawn = (
            draw_pipeline(draws, name) for name in draws.choices(list(weights), list(weights.values()), k=_MOST_DRAWS)
        )
        routes = (Route(OPT.name, pipeline.flags(accepts)) for pipeline in drawn if accepts(pipeline.base))
        return list(islice(routes, count)) or [Route(OPT.name, OPT.flags)]

    @cached_property
    def _passes(self) -> list[str]:
        return [name for route in self.main if route.target == OPT.name for name in route.component.split(",")]

    def aim_at_kernels(self, pattern: str) -> bool | None:
        """Whether the flags or the focus aim at the vectorizers of loops or chains, away from them, or at neither."""
        if not self._request.is_aimed or PIPELINE in self._passes:
            return None
        return not _VECTORIZER_WEIGHTS[pattern].keys().isdisjoint(self._passes)

    def of_run_lines(self, lines: Sequence[tuple[str, Flags, bool]]) -> list[Route]:
        """Those for the run's targets. `--flags` take the place of them all."""
        is_wanted = self._request.flags is None
        return [Route(target, flags) for target, flags, _ in lines if is_wanted and target in self.targets]

    def left_out(self) -> Iterator[tuple[Toolchain, str]]:
        return (
            (each, name) for each, usable in self.usable.items() for name in self._request.targets if name not in usable
        )

    def warnings(self) -> Iterator[str]:
        for toolchain, usable in self.usable.items():
            for target in self._request.targets:
                setup = correctness_setup(toolchain, target, self._request.flags)
                if target not in usable:
                    yield f"{target} is left out on LLVM {toolchain.version}: {setup.refusal()}"
                elif setup.target.judges_values and (obstacle := setup.obstacle()):
                    yield f"{target} is compiled but not run on LLVM {toolchain.version}: {obstacle}"


def _draw_pipeline(draws: random.Random) -> Flags:
    """A pass by its weight, with one of its triples. InstCombine mostly has none."""
    by_pass: dict[str, list[Flags]] = {}
    for flags in (*[OPT.flags] * 9, *OPT.variations):
        by_pass.setdefault(flags[0].removeprefix("-passes="), []).append(flags)
    (name,) = draws.choices(list(by_pass), [_PASS_WEIGHTS.get(name, 0.5) for name in by_pass])
    return draws.choice(by_pass[name])
