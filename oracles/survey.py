"""Take functions through both optimizers and every target."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from oracles import optimization
from oracles.registry import correctness_setup, examine
from oracles.verdict import REFERENCE, VERDICTS, Options, Setup, Verdict
from reference.ir import Function
from reference.optimizer import optimize


class Failure(NamedTuple):
    """`function` is what failed: case number `case`, or an optimizer's output for it."""

    setup: Setup
    function: Function
    verdict: Verdict
    case: int = 0


@dataclass
class Survey:
    """`verdicts` holds, by target, the worst verdict of each case that went there."""

    verdicts: dict[str, dict[int, Verdict]] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    outputs: dict[int, Function] = field(default_factory=dict)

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


def survey_reference(setup: Setup, functions: Sequence[Function], options: Options, into: Survey) -> None:
    asked = replace(correctness_setup(setup.toolchain, REFERENCE), inject=setup.inject)
    for case, verdict in enumerate(examine(asked, functions, options)):
        into.note(asked, functions[case], verdict, case)


def survey(setups: Sequence[Setup], functions: Sequence[Function], options: Options, into: Survey) -> None:
    """`setups` are for one toolchain. `opt` goes first, so that the back ends get its output."""
    cases = [(case, function, "") for case, function in enumerate(functions)]
    outputs = [(case, out, "the reference optimizer's output") for case, f, _ in cases if (out := optimize(f)) != f]
    for setup in sorted(setups, key=lambda each: ("refinement", "execution", each.oracle).index(each.oracle)):
        if setup.oracle == "refinement":
            for case, output in enumerate(optimization.optimized(setup, functions, options)):
                into.note(setup, functions[case], optimization.judge(setup, functions[case], output, options), case)
                if isinstance(output, Function) and output.blocks != functions[case].blocks and output.size:
                    outputs.append((case, output, "opt's output"))
                    into.outputs[case] = output
            continue
        chosen = cases + outputs if setup.oracle == "execution" else cases
        verdicts = examine(setup, [function for _, function, _ in chosen], options)
        for (case, function, origin), verdict in zip(chosen, verdicts, strict=True):
            if setup.oracle == "execution" or verdict.is_fault:
                into.note(setup, function, verdict, case, origin)
