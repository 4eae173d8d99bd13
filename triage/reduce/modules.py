"""Reduce a failure on a whole module, with `llvm-reduce` in place of our own reducer."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from oracles.differential.judge import builds_differ, judge_all
from oracles.errors import ToolError
from oracles.failure import Failure, ModuleFailure
from oracles.llvm.crash import crashing_function
from oracles.llvm.reduce import llvm_reduce
from oracles.llvm.releases import companion
from oracles.modules.examine import examine_module
from oracles.modules.outline import Outline
from oracles.modules.source import source_of
from oracles.oracle import Oracle
from oracles.pass_bisection import last_pass_alone
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK, THOROUGH, Setup
from triage.comparison import baseline_lacks, same_fault
from triage.conventions import conventions_of, without_conventions
from triage.reduce.flags import plainer_setups

_SECONDS = 60
# Each candidate is built and run several times, so a miscompile gets less time, and none if it is this small. Guesses.
_SECONDS_FOR_A_MISCOMPILE, _SMALL = 25, 3
# A candidate counts as a hang after this long. The end result must then outlast THOROUGH.
_TIMEOUT_WHILE_REDUCING = 0.5


def reduced(failure: ModuleFailure) -> ModuleFailure:
    """The smallest form of a confirmed failure that still fails under a close look, with its function named @f."""
    if failure.setup.oracle is Oracle.DIFFERENTIAL:
        return _reduced_miscompile(failure)
    failure = _with_one_pass(failure)
    try:
        program = companion(failure.setup.toolchain, "llvm-reduce")
    except ToolError as error:
        return _remarking(with_function_named_f(failure), f"it is not reduced: {error}")
    triple = Outline(failure.text).triple

    def is_interesting(text: str) -> bool:
        return (
            Outline(text).triple == triple and _alike(replace(failure, text=text), _TIMEOUT_WHILE_REDUCING) is not None
        )

    text = llvm_reduce(program, failure.text, is_interesting, _SECONDS)
    tidy = with_function_named_f(replace(failure, text=_without_comments(text)))
    smaller = _alike(tidy) or _alike(replace(failure, text=text))
    return smaller or _remarking(with_function_named_f(failure), "it is not reduced: the smaller form did not fail")


def _reduced_miscompile(failure: ModuleFailure) -> ModuleFailure:
    """The oracle puts whatever `llvm-reduce` leaves into its defined form again, and that is the case."""
    setup, text = failure.setup, failure.text

    def is_wrong(tried: Setup, candidate: str) -> bool:
        changed = replace(failure, setup=tried, text=candidate)
        return builds_differ(tried, candidate) and (not failure.baseline or baseline_lacks(changed))

    for convention in conventions_of(setup.target, setup.flags, text):
        plainer = without_conventions(setup, text, [convention])
        setup, text = plainer if is_wrong(*plainer) else (setup, text)
    with suppress(ToolError):
        if Outline(text).size > _SMALL:
            program = companion(setup.toolchain, "llvm-reduce")
            text = llvm_reduce(program, text, partial(is_wrong, setup), _SECONDS_FOR_A_MISCOMPILE)
    tried = {setup}
    while other := next((each for each in plainer_setups(setup) if each not in tried), None):
        tried.add(other)
        setup = other if not other.refusal() and is_wrong(other, text) else setup
    smaller = judge_all(setup, text, ["f"], thorough=True)["f"].failure
    return replace(failure, setup=smaller.setup, text=smaller.text, verdict=smaller.verdict) if smaller else failure


def as_function(failure: ModuleFailure) -> Failure | None:
    """The same failure on a function that we can read, if it needs nothing else of its module."""
    function = source_of(failure.text).module.functions.get("f")
    if function is None:
        return None
    setup = correctness_setup(failure.setup.toolchain, failure.setup.target.name, failure.setup.flags)
    verdict = examine_one(setup, function, QUICK)
    if not same_fault(failure.verdict, verdict):
        return None
    return Failure(
        setup, function, verdict, pattern=failure.pattern, baseline=failure.baseline, lineage=failure.lineage
    )


def _alike(candidate: ModuleFailure, timeout: float = THOROUGH.timeout) -> ModuleFailure | None:
    """The candidate with its own verdict, if it fails in the way of the verdict that it came with."""
    if not candidate.verdict.symptom.never_finishes:
        timeout = THOROUGH.timeout
    verdict = examine_module(candidate.setup, candidate.text, timeout)
    if not verdict.is_fault or not same_fault(candidate.verdict, verdict):
        return None
    if candidate.baseline and not baseline_lacks(candidate):
        return None
    return replace(candidate, verdict=verdict)


def _with_one_pass(failure: ModuleFailure) -> ModuleFailure:
    narrowed = last_pass_alone(failure.setup, failure.text, THOROUGH.timeout)
    if not narrowed:
        return failure
    setup, text = narrowed
    return _alike(replace(failure, setup=setup, text=text)) or failure


def with_function_named_f(failure: ModuleFailure) -> ModuleFailure:
    """The function is the one that the log names, or else the largest."""
    outline = Outline(failure.text)
    sizes = {name: each.size for name, each in outline.definitions.items()}
    name = crashing_function(failure.verdict.output)
    if name not in sizes:
        name = max(sizes, key=sizes.__getitem__, default="f")
    # Numbered globals have to stay in sequence.
    return failure if name.isdigit() else replace(failure, text=outline.renamed(name, "f"))


def _without_comments(text: str) -> str:
    """A comment may name a temporary file or hold a RUN line, and `source_filename` is a path of the user's."""
    lines = [line for line in text.splitlines() if not line.startswith((";", "source_filename"))]
    return "\n".join(lines).strip() + "\n"


def _remarking(failure: ModuleFailure, remark: str) -> ModuleFailure:
    return replace(failure, verdict=replace(failure.verdict, remarks=(*failure.verdict.remarks, remark)))
