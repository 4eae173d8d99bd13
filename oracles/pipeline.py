"""Take functions through both optimizers and every target."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from oracles import refinement
from oracles.cpu_time import cpu_seconds
from oracles.llvm.portability import opt_refusal
from oracles.llvm.setup import REFERENCE, Options, Setup
from oracles.registry import correctness_setup, examine
from oracles.verdict import VERDICTS, Verdict
from reference.ir.function import Function
from reference.optimizer.driver import optimize


class Failure(NamedTuple):
    """`function` is what failed: case number `case`, or an optimizer's output for it."""

    setup: Setup
    function: Function
    verdict: Verdict
    case: int = 0


@dataclass
class BatchVerdicts:
    """`verdicts` holds, by target, the worst verdict of each case that went there."""

    verdicts: dict[str, dict[int, Verdict]] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    outputs: dict[int, Function] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)

    @contextmanager
    def timing(self, target: str) -> Iterator[None]:
        start = cpu_seconds()
        yield
        self.seconds[target] = self.seconds.get(target, 0) + cpu_seconds() - start

    def note(self, setup: Setup, function: Function, verdict: Verdict, case: int, origin: str = "") -> None:
        """An output's verdict counts only where it is a fault."""
        if verdict.is_fault:
            self.failures.append(Failure(setup, function, verdict, case))
        elif origin:
            return
        if origin:
            verdict = replace(verdict, detail=f"on {origin}: {verdict.detail}")
        known = self.verdicts.setdefault(setup.target, {})
        if case not in known or VERDICTS.index(verdict.kind) < VERDICTS.index(known[case].kind):
            known[case] = verdict


def run_reference(setup: Setup, functions: Sequence[Function], options: Options, into: BatchVerdicts) -> None:
    asked = replace(correctness_setup(setup.toolchain, REFERENCE), inject=setup.inject)
    with into.timing(REFERENCE):
        for case, verdict in enumerate(examine(asked, functions, options)):
            into.note(asked, functions[case], verdict, case)


_Entry = tuple[int, Function, str]  # the case, a function for it, and whose output that is


def run_oracles(setups: Sequence[Setup], functions: Sequence[Function], options: Options, into: BatchVerdicts) -> None:
    """`setups` are for one toolchain. `opt` goes first, so that the back ends get its output."""
    cases = [(case, function, "") for case, function in enumerate(functions)]
    outputs = [(case, out, "the reference optimizer's output") for case, f, _ in cases if (out := optimize(f)) != f]
    into.outputs.clear()
    for setup in sorted(setups, key=lambda each: ("refinement", "execution", each.oracle).index(each.oracle)):
        with into.timing(setup.target):
            if setup.oracle == "refinement":
                outputs += _through_opt(setup, functions, options, into)
            else:
                _through(setup, cases + outputs if setup.oracle == "execution" else cases, options, into)


def _through_opt(
    setup: Setup, functions: Sequence[Function], options: Options, into: BatchVerdicts
) -> Iterator[_Entry]:
    """Gives one new form of a case at most, whichever pipeline made it."""
    for case, output in enumerate(refinement.optimized(setup, functions, options)):
        source = functions[case]
        if case in into.verdicts.get(setup.target, ()) and opt_refusal(setup, source):
            continue  # This pipeline is not for it, and another has judged it.
        into.note(setup, source, refinement.judge(setup, source, output, options), case)
        if isinstance(output, Function) and output.blocks != source.blocks and output.size and case not in into.outputs:
            into.outputs[case] = output
            yield case, output, "opt's output"


def _through(setup: Setup, entries: Sequence[_Entry], options: Options, into: BatchVerdicts) -> None:
    verdicts = examine(setup, [function for _, function, _ in entries], options)
    for (case, function, origin), verdict in zip(entries, verdicts, strict=True):
        if setup.oracle == "execution" or verdict.is_fault:
            into.note(setup, function, verdict, case, origin)
