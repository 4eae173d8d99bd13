"""`fuzz check`: take a user's functions through LLVM."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from oracles.constant_folder import cross_checked
from oracles.errors import ToolError
from oracles.llvm.batch import refusal_of
from oracles.llvm.setup import THOROUGH, Setup
from oracles.llvm.toolchain import Toolchain
from oracles.pass_bisection import blame
from oracles.pipeline import BatchVerdicts, Failure, run_oracles
from oracles.registry import correctness_setup, cost_setups
from oracles.targets.table import Flags, completed
from oracles.verdict import Verdict
from reference.ir.function import ALIAS_METADATA, Function
from reference.ir.values import Input
from reference.syntax.parser import Module, parse_input
from triage.finding import Finding
from triage.investigate import Unreduced, investigate
from triage.store import known
from triage.store.database import Database, transaction


class Checked(NamedTuple):
    function: str
    target: str
    verdict: Verdict
    failure: Failure | None = None


def setups_for(toolchain: Toolchain, targets: Sequence[str], flags: Flags | None, triple: str) -> list[Setup]:
    setups = []
    for target in targets:
        plain = correctness_setup(toolchain, target, None if flags is None else completed(target, flags))
        # The file's triple is not printed again, and some passes decide by it.
        if target == "opt" and triple and not any("mtriple" in flag for flag in plain.flags):
            aimed = replace(plain, flags=(*plain.flags, f"-mtriple={triple}"))
            plain = plain if refusal_of(tuple(aimed.command)) else aimed
        if refusal := refusal_of(tuple(plain.command)):
            raise ToolError(refusal)
        costs = cost_setups(toolchain, target, None if flags is None and target != "opt" else plain.flags, None)
        setups += [plain, *(setup for setup in costs if not refusal_of(tuple(setup.command)))]
    return setups


def check(module: Module, setups: Sequence[Setup], given: str | None) -> Iterator[Checked]:
    """`given` is an input to try first, for every function."""
    # LLVM is given the function without its alias metadata, so it owes that nothing.
    functions = [
        function._replace(attributes=tuple(word for word in function.attributes if word != ALIAS_METADATA))
        for function in module.functions.values()
    ]
    inputs = [None if given is None else parse_input(given, function) for function in functions]
    groups = [functions] if given is None else [[function] for function in functions]
    results: dict[tuple[str, str], Checked] = {}
    for group, first in zip(groups, inputs, strict=False):
        results.update(((each.function, each.target), each) for each in _judged(group, setups, first))
    for name in module.names:
        for target in dict.fromkeys(setup.target for setup in setups):
            reason = module.unsupported.get(name)
            yield Checked(name, target, Verdict("unsupported", reason)) if reason else results[name, target]


def _judged(functions: Sequence[Function], setups: Sequence[Setup], first: Input | None) -> Iterator[Checked]:
    found, options = BatchVerdicts(), THOROUGH._replace(first=first)
    run_oracles(setups, functions, options, found)
    for target, verdicts in found.verdicts.items():
        for case, verdict in verdicts.items():
            own = (
                each
                for each in found.failures
                if (each.case, each.setup.target, each.verdict.kind) == (case, target, verdict.kind)
            )
            if failure := next(own, None):
                verdict = cross_checked(failure.setup, failure.function, verdict)
                name = blame(failure.setup, failure.function, options.starting_from(verdict)).name
                if verdict.kind == "miscompile" and name:
                    verdict = replace(verdict, detail=f"{verdict.detail}; in pass {name}")
            yield Checked(functions[case].name, target, verdict, failure if verdict.is_fault else None)


def store(database: Database, failure: Failure) -> Finding | None:
    """Reduce and record a failure. Gives the finding if it is news."""
    version = failure.setup.toolchain.version
    unreduced = Unreduced(failure.setup, failure.function, failure.verdict.failing_input, "check")
    outcome = investigate(unreduced, known.known(database, [version]))
    with transaction(database):
        return known.record(database, outcome, version)
