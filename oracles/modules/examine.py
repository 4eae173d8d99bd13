"""Give a whole module to `opt` or `llc`, and tell which of its functions a crash or a hang is due to."""

import re
from bisect import bisect_left
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from oracles.differential.judge import judge_all
from oracles.errors import ToolError
from oracles.failure import ModuleFailure
from oracles.llvm import process
from oracles.llvm.crash import DIAGNOSTIC, crashing_function, declined, read_crash
from oracles.llvm.releases import companion
from oracles.llvm.toolchain import Toolchain, require_working
from oracles.modules.excuses import excuse
from oracles.modules.outline import Outline
from oracles.oracle import Oracle
from oracles.setup import THOROUGH, Setup
from oracles.symptom import Breakdown, Symptom
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.refinement.judgement import Kind

# This is several times what a release build needs for a line of IR at -O3.
_SECONDS_A_LINE = 0.004
_SECONDS_TO_READ = 0.5
# A module of more characters than this may need more than our limit on memory in good faith.
_LARGE = 1 << 20
# Each fault costs several more runs, so after this many the other functions are left untried.
_MOST_FAULTS = 8

SURVIVED = Verdict(Kind.TESTED, "no crash, hang or invalid output")


class Trial(NamedTuple):
    """What one setup made of a module. A module without a function has its verdict under the empty name."""

    verdicts: dict[str, Verdict]
    # By the name of the function that each is due to.
    failures: dict[str, ModuleFailure]


def rejection(toolchain: Toolchain, text: str) -> str:
    """Why this LLVM does not take the text as valid IR, if it does not."""
    finished = process.run([toolchain.opt, "-disable-output"], text.encode(), _limit(text, _SECONDS_TO_READ))
    if finished.killed_by or finished.exceeded:
        # `opt` may break before it has verified the module, so another reader has to vouch for it.
        try:
            reader = companion(toolchain, "llvm-as")
        except ToolError as error:
            return f"opt ends with {finished.ending}, and {error}"
        finished = process.run([reader, "-disable-output"], text.encode())
    if finished.ok:
        return ""
    found = re.search(r"<stdin>:(\d+:\d+): error: (.*)", finished.log)
    return f"{found[1]}: {found[2]}" if found else finished.complaint


def examine_module(setup: Setup, text: str, timeout: float = THOROUGH.timeout) -> Verdict:
    """It is a fault only if LLVM takes the module as valid, takes the flags, and has no excuse."""
    if setup.oracle is Oracle.DIFFERENTIAL:
        return judge_all(setup, text, ["f"], thorough=True)["f"].verdict_under(setup)
    verdict = _outcome(setup, text, timeout)
    if not verdict.is_fault:
        return verdict
    if reason := rejection(setup.toolchain, text):
        return _rejected(setup.toolchain, reason)
    return _unless_excused(setup, text, verdict)


def try_module(setup: Setup, text: str, timeout: float = THOROUGH.timeout) -> Trial:
    """A verdict for each function. One that breaks the tool is emptied, and the others are tried again."""
    setup = replace(setup, oracle=Oracle.WHOLE_MODULE, older=None, inject="")
    outline = Outline(text)
    left = list(outline.definitions)
    names = list(left) or [""]
    trial = Trial({}, {})
    verdict = _outcome(setup, text, timeout)
    if verdict.is_fault and (reason := rejection(setup.toolchain, text)):
        verdict = _rejected(setup.toolchain, reason)
    while verdict.is_fault and len(trial.verdicts) < _MOST_FAULTS:
        culprit = _culprit(setup, outline, left, verdict, timeout)
        if culprit is None:
            break
        _note(trial, [culprit], _isolated(ModuleFailure(setup, outline.only(left), verdict), culprit, timeout))
        left.remove(culprit)
        if not left:
            return trial
        verdict = _outcome(setup, outline.only(left), timeout)
    if verdict.is_fault and not trial.verdicts:
        verdict = replace(verdict, remarks=("it fails with every function's body emptied too",))
        _note(trial, names, ModuleFailure(setup, text, verdict))
        return trial
    if verdict.is_fault:
        verdict = Verdict(Kind.UNKNOWN, "other functions of the module break the tool, so it was not tried")
    trial.verdicts.update((name, verdict) for name in names if name not in trial.verdicts)
    return trial


def _note(trial: Trial, names: list[str], failure: ModuleFailure) -> None:
    verdict = _unless_excused(failure.setup, failure.text, failure.verdict)
    trial.verdicts.update(dict.fromkeys(names, verdict))
    if verdict.is_fault:
        trial.failures[names[0]] = failure


def _culprit(setup: Setup, outline: Outline, names: list[str], verdict: Verdict, timeout: float) -> str | None:
    """The function that the log names, or else the first with which the tool breaks. None if it needs no function."""
    named = crashing_function(verdict.output)
    if named in names:
        return named

    def breaks(count: int) -> bool:
        return _outcome(setup, outline.only(names[:count]), timeout).is_fault

    needed = bisect_left(range(len(names)), True, key=breaks)
    return names[needed - 1] if needed else None


def _isolated(failure: ModuleFailure, name: str, timeout: float) -> ModuleFailure:
    """The failure with only this function's body, if it still fails so."""
    alone = Outline(failure.text).only([name])
    if alone == failure.text:
        return failure
    verdict = _outcome(failure.setup, alone, timeout)
    return replace(failure, text=alone, verdict=verdict) if verdict.symptom == failure.verdict.symptom else failure


def _rejected(toolchain: Toolchain, reason: str) -> Verdict:
    return Verdict(Kind.UNSUPPORTED, f"LLVM {toolchain.version} rejects the module: {reason}")


def _unless_excused(setup: Setup, text: str, verdict: Verdict) -> Verdict:
    reason = excuse(setup, text, verdict)
    return Verdict(Kind.UNSUPPORTED, f"{setup.tool} stops with {verdict.reason}, but {reason}") if reason else verdict


def _limit(text: str, seconds: float) -> float:
    return seconds + _SECONDS_A_LINE * text.count("\n")


def _outcome(setup: Setup, text: str, timeout: float) -> Verdict:
    command = (*setup.command, *setup.output_flags)
    finished = process.run(command, text.encode(), _limit(text, timeout))
    setup.toolchain.require_unchanged()
    if finished.ok:
        return _invalid_output(setup, finished) if setup.tool is Tool.OPT else SURVIVED
    if refusal := setup.refusal():
        return Verdict(Kind.UNSUPPORTED, refusal)
    tool = Path(command[0]).name
    verdict = read_crash(tool, finished, setup.flags)
    if verdict.is_fault and (said := declined(finished, verdict, setup.toolchain.major)):
        return Verdict(Kind.UNSUPPORTED, f"{tool} declines the module: {said}")
    if finished.exceeded is process.Limit.MEMORY and len(text) > _LARGE:
        return Verdict(Kind.UNKNOWN, f"{tool} needs more than {process.MEMORY_LIMIT >> 20} MiB for this large module")
    if verdict.is_fault:
        require_working(setup.command)
    return verdict


def _invalid_output(setup: Setup, finished: process.Finished) -> Verdict:
    """`opt` has verified the module in memory, but what it printed has to be valid too."""
    again = process.run([setup.toolchain.opt, "-disable-output"], finished.output)
    if again.ok or not (said := DIAGNOSTIC.search(again.log)):
        return SURVIVED
    symptom = Symptom(Breakdown.INVALID_IR, escaped_verifier=True)
    output = finished.output[:4000].decode(errors="replace")
    return Verdict(Kind.CRASH, f"opt emits invalid IR: {said[1]}", symptom, output=output)
