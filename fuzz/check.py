"""`fuzz check`: take a user's functions through LLVM."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fuzz.result import Result
from oracles.constant_folder import cross_checked
from oracles.errors import ToolError
from oracles.failure import Failure
from oracles.llvm.toolchain import Toolchain
from oracles.pass_bisection import bisect_passes
from oracles.pipeline import BatchVerdicts, run_oracles
from oracles.registry import correctness_setup, cost_setups
from oracles.setup import THOROUGH, Options, Setup
from oracles.targets.flags import Flags
from oracles.targets.table import TARGETS, completed
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.ir.function import ALIAS_METADATA, Function
from reference.ir.values import Input
from reference.refinement.judgement import Kind
from reference.syntax.parser import Module, parse_input
from triage.finding import Finding
from triage.investigate import investigate
from triage.store import known
from triage.store.database import Database, transaction


def setups_for(toolchain: Toolchain, targets: Sequence[str], flags: Flags | None, triple: str) -> list[Setup]:
    """`flags` are the user's, and `triple` is the file's."""
    setups = []
    for name in targets:
        plain = correctness_setup(toolchain, name, None if flags is None else completed(TARGETS[name], flags))
        if plain.tool is Tool.OPT:
            plain = _with_triple(plain, triple)
        if refusal := plain.refusal():
            raise ToolError(refusal)
        # Unless the user chose flags, a back end's code is counted under the features that its target names.
        cost_flags = None if flags is None and plain.tool is Tool.LLC else plain.flags
        costs = cost_setups(toolchain, name, cost_flags, None)
        setups += [plain, *(setup for setup in costs if not setup.refusal())]
    return setups


def _with_triple(setup: Setup, triple: str) -> Setup:
    """Some passes decide by the triple, and we do not print the file's own again."""
    if not triple or any("mtriple" in flag for flag in setup.flags):
        return setup
    aimed = replace(setup, flags=(*setup.flags, f"-mtriple={triple}"))
    return setup if aimed.refusal() else aimed


def check(module: Module, setups: Sequence[Setup], given: str | None) -> Iterator[Result]:
    """`given` is the text of an input to try first, for every function."""
    functions = [_without_alias_metadata(function) for function in module.functions.values()]
    batches: list[tuple[list[Function], Input | None]] = [(functions, None)]
    if given is not None:
        batches = [([function], parse_input(given, function)) for function in functions]
    results = {
        (result.function, result.target): result
        for batch, first in batches
        if batch
        for result in _judged(batch, setups, THOROUGH._replace(first=first))
    }
    for name in module.names:
        for target in dict.fromkeys(setup.target.name for setup in setups):
            if reason := module.unsupported.get(name):
                yield Result(name, Verdict(Kind.UNSUPPORTED, reason), target)
            else:
                yield results[name, target]


def _without_alias_metadata(function: Function) -> Function:
    """LLVM is given the function without this metadata, so it may not rely on it."""
    return function._replace(attributes=tuple(word for word in function.attributes if word != ALIAS_METADATA))


def _judged(functions: Sequence[Function], setups: Sequence[Setup], options: Options) -> Iterator[Result]:
    found = BatchVerdicts()
    run_oracles(setups, functions, options, found)
    failures: dict[tuple[int, str, Kind], Failure] = {}
    for each in found.failures:
        failures.setdefault((each.case, each.setup.target.name, each.verdict.kind), each)
    for target, verdicts in found.verdicts.items():
        for case, verdict in verdicts.items():
            failure = failures.get((case, target, verdict.kind))
            if failure:
                verdict = _explained(failure, verdict, options)
            yield Result(functions[case].name, verdict, target, failure=failure if verdict.is_fault else None)


def _explained(failure: Failure, verdict: Verdict, options: Options) -> Verdict:
    """Cross-check a miscompile against LLVM's constant folder, and name the pass that makes it."""
    verdict = cross_checked(failure.setup, failure.function, verdict)
    if verdict.kind is not Kind.MISCOMPILE:
        return verdict
    pass_name, _ = bisect_passes(failure, options.starting_from(verdict))
    if not pass_name:
        return verdict
    return replace(verdict, pass_name=pass_name, remarks=(*verdict.remarks, f"in pass {pass_name}"))


def store(database: Database, failure: Failure) -> Finding | None:
    """Reduce and record a failure. It gives the finding if that is new."""
    version = failure.setup.toolchain.version
    outcome = investigate(replace(failure, pattern="check"), known.known(database, [version]))
    with transaction(database):
        return known.record(database, outcome, version)
