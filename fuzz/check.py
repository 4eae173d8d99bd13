"""`fuzz check`: take a user's functions through LLVM, each by itself and all of them in their module."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from fuzz.check_plan import Request, plan_for
from fuzz.result import Result
from oracles.compiler import batch_crashes
from oracles.constant_folder import cross_checked
from oracles.differential.judge import judge_all
from oracles.errors import ToolError
from oracles.failure import AnyFailure, Failure
from oracles.modules.examine import rejection, try_module
from oracles.modules.outline import Outline
from oracles.modules.source import Source, layout_under, read_module
from oracles.pass_bisection import bisect_passes
from oracles.pipeline import BatchVerdicts, run_oracles
from oracles.setup import THOROUGH, Options, Setup
from oracles.targets.flags import Flags
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.errors import InvalidIR
from reference.ir.edit import without_unchecked
from reference.ir.function import Function
from reference.refinement.judgement import Kind
from reference.syntax.parser import Module, parse_input
from reference.syntax.printer import withheld_from_llvm
from triage.finding import Build, Finding, Stage
from triage.follow_up import follow_up
from triage.investigate import investigate
from triage.reproduce import bisect
from triage.store import findings, known
from triage.store.database import Database, transaction


class Checked(NamedTuple):
    results: list[Result]
    # What was left untried, in words for the user.
    warnings: list[str]
    # Why the file gave no results.
    error: InvalidIR | None = None
    is_compiled: bool = False


def check(source: Source, request: Request) -> Checked:
    """Raises `InvalidIR` only for an input that does not fit a function."""
    module, plan = source.module, plan_for(source, request)
    rejected = rejection(request.toolchain, source.text)
    if source.error and rejected:
        return Checked([], [], source.error)
    if rejected:
        version = request.toolchain.version
        plan.warnings.append(f"LLVM {version} rejects it as written ({rejected}), so it is not tried as a whole")

    if source.had_assembly:
        plan.warnings.append("its assembly is given to LLVM as empty strings, since an assembler can read any file")

    judged: defaultdict[tuple[str, str], list[Result]] = defaultdict(list)
    for group in plan.groups:
        for result in _judged_with_input(_as_read_by(group, source), group, request.given, source.is_compiled):
            judged[result.function, result.target or ""].append(result)
    whole: defaultdict[tuple[str, str], list[Result]] = defaultdict(list)
    for setup in () if rejected else plan.plain:
        compared = [] if setup in plan.unjudged else _beyond_the_model(module, judged, setup)
        for result in _as_a_whole(source, setup, _broken_alone(judged, setup), compared):
            whole[result.function, setup.target.name].append(result)

    results = []
    for name in module.names or [""]:
        for target in dict.fromkeys(setup.target.name for setup in plan.plain):
            tried = tuple(setup.flags for setup in plan.plain if setup.target.name == target)
            unread = Result(name, Verdict(Kind.UNSUPPORTED, module.unsupported.get(name, "")), target, flags=tried[0])
            optional = [setup.flags for setup in plan.optional if setup.target.name == target]
            result = _merged(_with_one_verdict(judged[name, target], optional) or [unread], whole[name, target])
            unjudged = [setup.flags for setup in plan.unjudged if setup.target.name == target]
            verdict = _with_what_was_left_out(result.verdict, module.functions.get(name), unjudged)
            results.append(result._replace(verdict=verdict, tried=tried, llvm=request.toolchain.version))
    if not module.names:
        results = [result for result in results if result.verdict.is_fault]
    return Checked(results, plan.warnings, None if results else InvalidIR("it defines no function"))


def _as_read_by(setups: Sequence[Setup], source: Source) -> Module:
    """The module under the layout that `opt` takes from its flags, which decides offsets and default alignments."""
    commands = [setup.command for setup in setups if setup.tool is Tool.OPT]
    layout = layout_under(commands[0], source.text) if commands else ""
    return source.module if layout in ("", source.module.layout.text) else read_module(source.text, layout)[0]


def _with_what_was_left_out(verdict: Verdict, function: Function | None, unjudged: Sequence[Flags]) -> Verdict:
    """A verdict that passes names what LLVM was not given, and the flags under which it only had to finish."""
    if not verdict.passed or function is None:
        return verdict
    remarks = [f"values are not judged under {shlex.join(flags)}" for flags in unjudged]
    if withheld := withheld_from_llvm(function):
        remarks.append(f"values are judged without its {' and '.join(withheld)}")
    return replace(verdict, kind=Kind.TESTED, remarks=(*verdict.remarks, *remarks)) if remarks else verdict


def _broken_alone(judged: dict[tuple[str, str], list[Result]], setup: Setup) -> set[str]:
    """The functions that break the tool without their module. In it they would only show the same fault again."""
    failed = (result for results in judged.values() for result in results if result.verdict.is_breakdown)
    return {result.function for result in failed if result.failures[0].setup == setup}


def _with_one_verdict(results: list[Result], optional: Sequence[Flags]) -> list[Result]:
    """Under flags that we chose, a function may lack a feature or a machine. That is a remark, if others judge it."""
    left_out = [each for each in results if each.flags in optional and each.verdict.is_undecided]
    others = [each for each in results if each not in left_out]
    if not left_out or not any(each.verdict.passed for each in others):
        return results
    remarks = tuple(f"not judged under {shlex.join(each.flags)}: {each.verdict.detail}" for each in left_out)
    return [each._replace(verdict=replace(each.verdict, remarks=(*each.verdict.remarks, *remarks))) for each in others]


def _beyond_the_model(module: Module, judged: dict[tuple[str, str], list[Result]], setup: Setup) -> list[str]:
    """The functions to compare between builds. On a machine, the model's callees only ever return zero."""

    def is_beyond(name: str) -> bool:
        verdicts = [each.verdict for each in judged.get((name, setup.target.name), ()) if each.flags == setup.flags]
        function = module.functions.get(name)
        uses_a_callee = function and any(each.callee and each.name for each in function.instructions())
        if any(verdict.is_fault for verdict in verdicts):
            return False
        return any(each.kind is Kind.UNSUPPORTED for each in verdicts) or bool(uses_a_callee and setup.tool is Tool.LLC)

    return list(filter(is_beyond, module.names)) if setup.target.judges_values else []


def _as_a_whole(source: Source, setup: Setup, emptied: set[str], compared: Sequence[str]) -> Iterator[Result]:
    text = source.text
    if emptied:
        kept = [name for name in source.module.names if name not in emptied]
        if not kept:
            return
        text = Outline(text).only(kept)
    trial = try_module(setup, text)
    survivors = [name for name in compared if name in trial.verdicts and trial.verdicts[name].passed]
    between_builds = judge_all(setup, source.text, survivors, thorough=True) if survivors else {}
    for name, verdict in trial.verdicts.items():
        if name in between_builds and (failure := between_builds[name].failure):
            yield Result(name, failure.verdict, setup.target.name, flags=failure.setup.flags, failures=(failure,))
        elif name in between_builds:
            remarked = replace(verdict, remarks=(between_builds[name].verdict.detail,))
            yield Result(name, remarked, setup.target.name, flags=setup.flags)
        elif name not in emptied:
            failures = (trial.failures[name],) if name in trial.failures else ()
            yield Result(name, verdict, setup.target.name, flags=setup.flags, failures=failures)


def _merged(judged: list[Result], whole: list[Result]) -> Result:
    """The gravest result. That a module compiles says nothing of its values, so only its faults compete."""
    faults = [result for result in whole if result.verdict.is_fault]
    gravest = _gravest(judged + faults)
    verdict = gravest.verdict
    if verdict.kind is Kind.UNSUPPORTED and whole:
        remark = f"as a whole module: {_gravest(whole).verdict.detail}"
        verdict = replace(verdict, remarks=(*verdict.remarks, remark))
    failures = tuple(failure for result in judged + faults for failure in result.failures)
    return gravest._replace(verdict=verdict, failures=failures)


def _gravest(results: list[Result]) -> Result:
    return min(results, key=lambda result: result.verdict.kind.rank)


def _judged_with_input(module: Module, setups: Sequence[Setup], given: str | None, is_real: bool) -> Iterator[Result]:
    functions = [without_unchecked(function) for function in module.functions.values()]
    for name, reason in module.unsupported.items():
        for setup in (each for each in setups if each.oracle.judges_correctness):
            yield Result(name, Verdict(Kind.UNSUPPORTED, reason), setup.target.name, flags=setup.flags)
    if given is not None:
        for function in functions:
            yield from _judged([function], setups, THOROUGH._replace(first=parse_input(given, function)), is_real)
    elif functions:
        yield from _judged(functions, setups, THOROUGH, is_real)


def _judged(
    functions: Sequence[Function], setups: Sequence[Setup], options: Options, is_real: bool
) -> Iterator[Result]:
    found = BatchVerdicts()
    with batch_crashes.collected() as crashes:
        run_oracles(setups, functions, options, found, real=range(len(functions) if is_real else 0))
    for crash in crashes:
        verdict = replace(crash.verdict, remarks=("several functions of the file show it together, and none alone",))
        yield Result(functions[0].name, verdict, crash.setup.target.name, flags=crash.setup.flags, failures=(crash,))
    flags = {setup.target.name: setup.flags for setup in setups if setup.oracle.judges_correctness}
    failures: dict[tuple[int, str, Kind], Failure] = {}
    for each in found.failures:
        failures.setdefault((each.case, each.setup.target.name, each.verdict.kind), each)
    for target, verdicts in found.verdicts.items():
        for case, verdict in verdicts.items():
            result = Result(functions[case].name, verdict, target, flags=flags[target])
            if failure := failures.get((case, target, verdict.kind)):
                verdict = _explained(failure, verdict, options)
                stored = (failure,) if verdict.is_fault else ()
                result = result._replace(verdict=verdict, flags=failure.setup.flags, failures=stored)
            yield result


def _explained(failure: Failure, verdict: Verdict, options: Options) -> Verdict:
    """Cross-check a miscompile against LLVM's constant folder, and name the pass that makes it."""
    verdict = cross_checked(failure.setup, failure.function, verdict)
    if verdict.kind is not Kind.MISCOMPILE:
        return verdict
    pass_name, _ = bisect_passes(failure, options.starting_from(verdict))
    if not pass_name:
        return verdict
    return replace(verdict, pass_name=pass_name, remarks=(*verdict.remarks, f"in pass {pass_name}"))


def store(database: Database, failure: AnyFailure) -> str:
    """Reduce and record a failure. It gives what the user should hear, which is nothing for a repeat."""
    build = Build.of(failure.setup.toolchain)
    outcome = investigate(failure, known.known(database, [build]))
    with transaction(database):
        number, finding = known.record(database, outcome, build)
    stored = findings.get(database, number) if number and outcome.finding else None
    if stored and stored.stage is Stage.REDUCED and stored.build == build.digest:
        stored = _with_the_releases_between(database, stored, failure.setup)
        known.record_follow_up(database, stored, *follow_up(stored))
    if finding:
        return f"new finding {finding.id}: {finding.title}"
    return f"a fault is not stored: {outcome.reason}" if outcome.reason else ""


def _with_the_releases_between(database: Database, finding: Finding, setup: Setup) -> Finding:
    """A slowdown came in with one of them, or with the last. Those that are not at hand are fetched."""
    for release in range(setup.older.major + 1, setup.toolchain.major) if setup.older else ():
        with suppress(ToolError):  # It then stays untried, and the finding says so.
            finding = findings.add_attempts(database, finding.id, bisect(finding, [str(release)], lambda *_: None))
    return finding
