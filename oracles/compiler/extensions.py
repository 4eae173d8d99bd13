"""Whether a tool, with its flags, can be given the machine's own intrinsics that a function calls."""

from functools import lru_cache

from oracles.llvm import process
from oracles.setup import Setup
from oracles.targets.flags import architecture_in, cpu_attributes
from oracles.targets.table import BACK_ENDS
from reference.ir.function import Function
from reference.ir.target_intrinsics import BY_EXTENSION, EXTENSION_OF, TARGET_INTRINSICS, lone_call, target_calls
from reference.ir.target_intrinsics.row import Extension
from reference.syntax.printer import print_module


def back_end_lacks(setup: Setup, function: Function) -> str:
    """Names an intrinsic of another machine, or of a feature that is off. `llc` aborts on those, which is no bug."""
    for call in target_calls(function):
        extension, features = EXTENSION_OF[call.op], TARGET_INTRINSICS[call.op].features
        if extension not in setup.back_end.extensions:
            return f"llvm.{call.op}, which {setup.target.name} does not have"
        if not _selects(setup, cpu_attributes(function.attributes), extension, features):
            return f"llvm.{call.op}, without {features or 'the vector unit'}"
    return ""


@lru_cache(maxsize=4096)
def _selects(setup: Setup, attributes: tuple[str, ...], extension: Extension, features: str) -> bool:
    """Only `llc` knows what each CPU and feature implies, so it is given the first intrinsic that needs the same."""
    op, row = next((op, row) for op, row in BY_EXTENSION[extension].items() if row.features == features)
    probe = lone_call(op, row.forms[0])._replace(attributes=attributes)
    return process.run(setup.command, print_module([probe], setup.toolchain.dialect).encode()).ok


def foreign_to_triple(setup: Setup, function: Function) -> str:
    """Names an intrinsic that the cost model of `opt`'s triple need not know."""
    calls = target_calls(function)
    if not calls or not (named := architecture_in(setup.flags)):
        return ""
    own = {extension for each in BACK_ENDS.values() if each.has_architecture(named) for extension in each.extensions}
    foreign = [each.op for each in calls if EXTENSION_OF[each.op] not in own]
    return f"llvm.{foreign[0]}, with a triple for {named}" if foreign else ""
