"""The form in which a function goes to a back end, and the lengths of register at which its code may run."""

import re

from oracles.compiler.portability import for_back_end
from oracles.llvm.toolchain import on_an_empty_function
from oracles.setup import Setup
from oracles.targets.flags import cpu_attributes, cpu_flags
from reference.ir.function import Function
from reference.ir.vscale import vscale_range, without_vscale_range


def on_machine(setup: Setup, function: Function) -> Function:
    """The function with the machine's layout. It keeps its CPU and its `vscale_range` only if they fit the machine."""
    portable = for_back_end(function)._replace(layout=setup.back_end.layout)
    named = cpu_attributes(function.attributes)
    if named and recognises(setup, named):
        portable = portable._replace(attributes=(*portable.attributes, *named))
    unranged = without_vscale_range(portable.attributes)
    if unranged == portable.attributes or _fits_the_range(setup, portable.attributes):
        return portable
    return portable._replace(attributes=unranged)


def _fits_the_range(setup: Setup, attributes: tuple[str, ...]) -> bool:
    """For RISC-V, `llc` refuses a `vscale_range` that allows shorter registers than the CPU has."""
    shortest = min(vscales_for(setup, without_vscale_range(attributes)), default=0)
    return 0 < shortest <= vscale_range(attributes).start and bool(vscales_for(setup, attributes))


def recognises(setup: Setup, attributes: tuple[str, ...]) -> bool:
    """Whether `llc` knows a CPU and features. It warns of those that belong to another architecture."""
    finished = on_an_empty_function(setup.command, attributes)
    return finished.ok and not finished.log and not setup.conflict_with(cpu_flags(attributes))


def vscales_for(setup: Setup, attributes: tuple[str, ...]) -> tuple[int, ...]:
    """Each `vscale` of the machine at which a function with these attributes is run. Most machines have just 0."""
    scalable = setup.back_end.scalable_vectors
    if not scalable:
        return (0,)
    promised = []
    if scalable.least_bits:
        named = cpu_attributes(attributes)
        printed = on_an_empty_function(setup.command, named).output.decode(errors="replace")
        promised = re.findall(scalable.least_bits, " ".join((printed, *named)))
    return scalable.permitted(setup.flags, attributes, max(map(int, promised), default=0))
