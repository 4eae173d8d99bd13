"""The form in which a function goes to a back end."""

from functools import lru_cache

from oracles.compiler.portability import for_back_end
from oracles.llvm import process
from oracles.setup import Setup
from oracles.targets.flags import cpu_attributes
from reference.ir.function import Function


def on_machine(setup: Setup, function: Function) -> Function:
    """The function with the machine's layout. It keeps the CPU that it names only if that is this back end's."""
    portable = for_back_end(function)._replace(layout=setup.back_end.layout)
    named = cpu_attributes(function.attributes)
    if named and _recognises(setup.command, named):
        return portable._replace(attributes=(*portable.attributes, *named))
    return portable


@lru_cache(maxsize=1024)
def _recognises(command: tuple[str, ...], attributes: tuple[str, ...]) -> bool:
    """`llc` warns of a CPU or a feature that belongs to another architecture."""
    finished = process.run(command, f"define void @f() {' '.join(attributes)} {{ ret void }}".encode())
    return finished.ok and not finished.log
