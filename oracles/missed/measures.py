"""What code costs when it runs, and when one form of a function counts as cheaper than another."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, TypeVar

from oracles.compiler.machine_form import vscales_for
from oracles.harness.program import CannotBuild, Program, compiled, program
from oracles.harness.workload import TRIPS, Workload, may_leave_early, workload_for, workload_obstacle
from oracles.machines.base import InvalidProgram, Job, Trap
from oracles.missed.code import Code, seconds_for
from oracles.missed.cycles import Cycles, Disassembly, cycles_of, disassembled, model_for
from oracles.setup import Setup
from oracles.verdict import Verdict
from reference.semantics.readings import may_be_rewritten

_Key = TypeVar("_Key")


class Margin(NamedTuple):
    """By how much a form has to be cheaper: in instructions that run, and as a share of them."""

    instructions: int
    share: float


# These are guesses. A change of release moves a few instructions in most functions, so it needs the wider margin.
WIDE, NARROW = Margin(2, 0.2), Margin(1, 0.1)


class Run(NamedTuple):
    """What some code did on its function's workload."""

    code: Code
    # Why it was not run. The other fields are then empty, unless the code has no branch.
    obstacle: str = ""
    record: bytes = b""
    # The instructions that ran: how many, not counting copies, and where the machine tells, their text in order.
    executed: int = 0
    instructions: tuple[str, ...] = ()


class Contest(NamedTuple):
    """The code that LLVM gives, and another form of the same function."""

    got: Run
    other: Run

    @property
    def turned(self) -> "Contest":
        return Contest(self.other, self.got)

    @property
    def obstacle(self) -> str:
        """Why the two are not seen to give the same results, if they are not."""
        if reason := self.got.obstacle or self.other.obstacle:
            return reason
        if min(self.got.executed, self.other.executed) < TRIPS / 2 and may_leave_early(self.got.code.source):
            return "its loop ends too soon on the input that was to measure it"
        is_alike = self.got.record == self.other.record or may_be_rewritten(self.got.code.source)
        return "" if is_alike else "the two codes give other results on the input that was to measure them"

    @property
    def counts(self) -> tuple[int, int] | None:
        """The instructions that each runs. Where neither has a branch, its listing says so, without the caller."""
        got, other = self.got.code.listing, self.other.code.listing
        if got.is_straight and other.is_straight and not (got.calls_helpers or other.calls_helpers):
            return max(got.cost.total, 1), max(other.cost.total, 1)
        return (self.got.executed, self.other.executed) if self.got.executed and self.other.executed else None

    @property
    def costs(self) -> tuple[int, int]:
        return self.counts or (self.got.code.listing.cost.total, self.other.code.listing.cost.total)

    @property
    def excess(self) -> float:
        """How many times as much LLVM's code costs."""
        got, other = self.got.code.listing.cost, self.other.code.listing.cost
        ours, theirs = self.counts or (got.in_loops or got.total, max(other.in_loops or other.total, 1))
        return ours / theirs

    def cycles(self, judge: Setup) -> tuple[Cycles, Cycles] | None:
        """One llvm-mca judges both, since its models change from release to release."""
        if not (self.got.instructions and self.other.instructions):
            return None
        got, other = (cycles_of(judge, run.instructions) for run in self)
        return (got, other) if got and other else None

    def is_lost(self, judge: Setup, margin: Margin) -> bool:
        """Whether the other form is cheaper under each measure that applies."""
        if not self.counts:
            return self.other.code.listing.beats(self.got.code.listing)
        got, other = self.counts
        if got - other < max(margin.instructions, margin.share * got):
            return False
        cycles = self.cycles(judge)
        # With no second measure the margin is wide. Most wasm loops that saved less were timed, and were no quicker.
        return cycles[1].beats(cycles[0]) if cycles else other <= got * (1 - WIDE.share)

    def figures(self, judge: Setup) -> str:
        """Each measure of LLVM's code, against that of the other form."""
        got, other = self.got, self.other
        if not self.counts:
            return f"{got.code.listing.cost} instructions against {other.code.listing.cost}, in code that was not run"
        text = f"{self.counts[0]:,} instructions run against {self.counts[1]:,}"
        if cycles := self.cycles(judge):
            simulated, throughput = (f"{one:,.0f} against {another:,.0f}" for one, another in zip(*cycles, strict=True))
            text += f"; cycles by llvm-mca for {model_for(judge)} {simulated}, and at full throughput {throughput}"
        return text

    def shown_in(self, verdict: Verdict) -> Verdict:
        """The verdict with both listings and their costs."""
        got, other = self.got.code.listing, self.other.code.listing
        evidence = {"cost": str(got.cost), "witness_cost": str(other.cost), "witness_output": other.text}
        evidence["figures"] = self.figures(self.got.code.setup)
        return replace(verdict, output=got.text, evidence=verdict.evidence | evidence, excess=self.excess)


def unrun(code: Code, obstacle: str = "it was not run") -> Run:
    """Code with no branch needs no run to tell its instructions."""
    listing = code.listing
    if not listing.is_straight or listing.calls_helpers:
        return Run(code, obstacle)
    # A virtual machine counts in its own way, so its runs compare only with each other.
    executed = listing.cost.total if code.setup.back_end.modelled_cpu else 0
    return Run(code, obstacle, b"", executed, tuple(map(str.strip, listing.text.splitlines())))


def contests(pairs: Mapping[_Key, tuple[Code | Verdict, Code | Verdict]]) -> dict[_Key, Contest]:
    """Run both sides of each pair. A pair that lacks code on either side is left out."""
    both = {
        key: (got, other) for key, (got, other) in pairs.items() if isinstance(got, Code) and isinstance(other, Code)
    }
    got_runs = runs_of([got for got, _ in both.values()])
    other_runs = runs_of([other for _, other in both.values()])
    return dict(zip(both, map(Contest, got_runs, other_runs), strict=True))


def runs_of(codes: Sequence[Code]) -> list[Run]:
    """Functions of one module share a program."""
    runs: dict[int, Run] = {}
    by_module: defaultdict[tuple[Setup, str], dict[int, Code]] = defaultdict(dict)
    for place, code in enumerate(codes):
        if reason := _obstacle(code):
            runs[place] = unrun(code, reason)
        else:
            by_module[code.setup, code.module][place] = code
    for members in by_module.values():
        runs.update(zip(members, _run_together(list(members.values())), strict=True))
    return [runs[place] for place in range(len(codes))]


def _obstacle(code: Code) -> str:
    setup, source = code.setup, code.source
    if code.listing.calls_helpers:
        return "it calls a library function, whose cost is not known"
    return setup.obstacle() or workload_obstacle(source)


@lru_cache(maxsize=4)
def object_of(setup: Setup, module: str) -> bytes:
    """Raises `CannotBuild`. A program keeps only the sections that it uses, so it needs only their helpers."""
    return compiled(setup.toolchain, (*setup.flags, "-function-sections"), module, seconds_for(module))


def _run_together(codes: Sequence[Code]) -> list[Run]:
    setup, module = codes[0].setup, codes[0].module
    workloads = [workload_for(code.source) for code in codes]
    try:
        object_file = object_of(setup, module)
        if reason := setup.back_end.obstacle_in(object_file):
            raise CannotBuild(reason)
        cases = [(code.source, workload.signature) for code, workload in zip(codes, workloads, strict=True)]
        with program(setup, [object_file], cases) as linked:
            return list(_runs_in(linked, codes, workloads))
    except (CannotBuild, InvalidProgram) as error:
        if len(codes) == 1:
            return [unrun(codes[0], str(error))]
    # One function may have spoilt the program for all.
    return [run for code in codes for run in _run_together([code])]


def _runs_in(linked: Program, codes: Sequence[Code], workloads: Sequence[Workload]) -> Iterator[Run]:
    setup = codes[0].setup
    branching = [code.source.name for code in codes if not code.listing.is_straight]
    texts = disassembled(setup, linked.path, branching) if branching and model_for(setup) else {}
    for case, (code, workload) in enumerate(zip(codes, workloads, strict=True)):
        vscale = next(iter(vscales_for(setup, code.source.attributes)), 0)
        job = workload.job(case)
        # A wild store may spoil a process, so no two functions share one.
        (after,) = linked.runner(vscale)([job])
        if isinstance(after, Trap):
            yield unrun(code, f"no long input was found on which it returns ({after.name})")
        elif code.listing.is_straight and model_for(setup):
            yield unrun(code, "")._replace(record=after)
        else:
            yield _followed(linked, code, job, vscale, texts.get(code.source.name))._replace(record=after)


def _followed(linked: Program, code: Code, job: Job, vscale: int, text: Disassembly | None) -> Run:
    follow = linked.back_end.machine_at(vscale).follow
    steps = follow(linked.path, job, text.extent if text else range(0)) if text or not model_for(code.setup) else None
    if not steps:
        return Run(code, "its instructions could not be counted")
    if not text:
        return Run(code, executed=steps.count)
    ran = tuple(text.instructions[address] for address in steps.addresses if address in text.instructions)
    free = re.compile(linked.back_end.assembly.free)
    copies = {line for line in set(ran) if free.match(line)}
    return Run(code, executed=sum(line not in copies for line in ran), instructions=ran)
