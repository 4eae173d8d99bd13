"""Whether a miscompile by `llc` rests on what the spare high bits of an argument hold."""

from oracles.compiler.batch import run_batch
from oracles.compiler.machine_form import on_machine
from oracles.harness.program import OBJECT_FILE, CannotBuild, program
from oracles.harness.runs import wrong_run_in
from oracles.harness.testbench import Testbench
from oracles.machines.base import InvalidProgram
from oracles.setup import THOROUGH, Setup
from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.ir.values import Input
from reference.refinement.samples import Samples


def needs_garbage(setup: Setup, function: Function, given: Input, vscale: int = 0) -> bool:
    """One program gets the same input twice, with garbage and with zeros in the bits that the types leave over."""
    if setup.obstacle():
        return False
    function = on_machine(setup, function)
    dirty, clean = (Testbench.of(function, Samples.of([given]), garbage=garbage) for garbage in (True, False))
    ((_, compiled, _),) = run_batch(setup, [function], OBJECT_FILE, THOROUGH)
    if isinstance(compiled, Verdict) or not len(dirty.columns):
        return False
    try:
        with program(setup, [compiled], [(function, dirty.signature)]) as built:
            runner = built.runner(vscale)
            return wrong_run_in(runner, dirty) is not None and wrong_run_in(runner, clean) is None
    except (CannotBuild, InvalidProgram):
        return False
