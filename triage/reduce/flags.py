"""Find the least that LLVM has to be asked for a fault to show, and which back ends share it."""

from collections.abc import Iterator
from dataclasses import replace

from oracles.llvm.batch import refusal_of
from oracles.llvm.setup import QUICK, REFERENCE, Setup
from oracles.pass_bisection import blame, lone_pass
from oracles.registry import correctness_setup, examine_one
from oracles.targets.table import EAGER_SLP, TARGETS, VERIFY_MACHINE_CODE
from oracles.verdict import Verdict
from reference.ir.function import Function
from triage.group import signature
from triage.reduce.interestingness import same_fault
from triage.reduce.reducer import Failing

_ARCHITECTURES = ("wasm32", "aarch64", "x86-64", "riscv64")


def narrowed(setup: Setup, failing: Failing) -> tuple[str, Setup, Failing]:
    """The pass at fault and, where it fails alone, its own input."""
    options = QUICK.starting_from(failing.verdict)
    name, alone, function = blame(setup, failing.function, options)
    if alone != setup and (verdict := examine_one(alone, function, options)).is_fault:
        return name, alone, Failing(function, verdict)
    return name or lone_pass(setup), setup, failing


def plainest(setup: Setup, failing: Failing) -> tuple[Setup, Failing]:
    """With as few flags beyond the target's own as still show the fault."""
    options = QUICK.starting_from(failing.verdict)
    tried = {setup}
    while plainer := next((each for each in _plainer_setups(setup) if each not in tried), None):
        tried.add(plainer)
        if not refusal_of(tuple(plainer.command)):
            verdict = examine_one(plainer, failing.function, options)
            if same_fault(failing.verdict, verdict):
                setup, failing = plainer, Failing(failing.function, verdict)
    return setup, failing


def _plainer_setups(setup: Setup) -> Iterator[Setup]:
    if setup.oracle not in ("refinement", "execution") or setup.target == REFERENCE:
        return
    profile = TARGETS[setup.target]
    if setup.target == "opt":
        yield replace(setup, flags=tuple(flag for flag in setup.flags if not flag.startswith(("-mtriple", "-mattr"))))
        yield replace(setup, flags=tuple(flag for flag in setup.flags if flag != EAGER_SLP))
        return
    if profile.fallback:
        yield replace(setup, target=profile.fallback, flags=tuple(f for f in setup.flags if "global-isel" not in f))
    yield replace(setup, flags=tuple(flag for flag in setup.flags if flag != VERIFY_MACHINE_CODE))
    yield replace(setup, flags=tuple("-O2" if flag in ("-O0", "-O1", "-O3") else flag for flag in setup.flags))
    varied = {flag for variation in profile.variations for flag in variation}
    plain = tuple(flag for flag in setup.flags if flag not in varied)
    for variation in profile.variations:
        if (*plain, *variation) == setup.flags or plain == setup.flags:
            break
        yield replace(setup, flags=(*plain, *variation))


def other_targets(setup: Setup, function: Function, verdict: Verdict) -> list[str]:
    """The other architectures whose back ends share the fault."""
    if setup.oracle != "execution" or signature.signature_of_symptom(setup, verdict):
        return []
    level = [flag for flag in setup.flags if flag.startswith("-O")]
    others = (
        correctness_setup(setup.toolchain, target, (*(f for f in TARGETS[target].flags if f != "-O2"), *level))
        for target in _ARCHITECTURES
        if target != TARGETS[setup.target].machine
    )
    options = QUICK.starting_from(verdict)
    usable = (other for other in others if not refusal_of(tuple(other.command)))
    return [
        other.target
        for other in usable
        if same_fault(replace(verdict, blamed=""), replace(examine_one(other, function, options), blamed=""))
    ]
