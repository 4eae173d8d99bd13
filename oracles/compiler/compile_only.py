"""Run a tool for what it reaches and for how it ends, and read no output."""

from collections.abc import Sequence

from oracles.compiler.batch import modules_of, numbered, run_batch
from oracles.compiler.machine_form import on_machine
from oracles.compiler.portability import opt_refusal, refused_by_back_end
from oracles.llvm.coverage.watch import Watch
from oracles.setup import QUICK, Setup
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.ir.function import Function


def compile_only(setup: Setup, functions: Sequence[Function], watch: Watch | None) -> list[int]:
    """Gives the places of the functions on which the tool broke down."""
    if setup.tool is Tool.OPT:
        batch, output = numbered(functions), ["-disable-output"]
        refused = {each.name for each in batch if opt_refusal(setup, each)}
    else:
        batch, output = numbered([on_machine(setup, each) for each in functions]), ["-filetype=null"]
        refused = set(refused_by_back_end(setup, batch))
    options = QUICK._replace(watch=watch, spares_lookalikes=True)
    modules = modules_of([each for each in batch if each.name not in refused])
    pieces = (piece for module in modules for piece in run_batch(setup, module, output, options))
    return [int(each[0].name[1:]) for each, result, _ in pieces if isinstance(result, Verdict) and result.is_fault]
