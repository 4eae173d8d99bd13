"""Code for the vectorizers: counted loops, and straight-line chains that do nearly the same in each lane."""

from collections.abc import Callable

from fuzz.generate.choices import Choices, sampler
from fuzz.generate.loops import chains, counted
from reference.ir.edit import tidy_names
from reference.ir.function import Function
from reference.syntax.dialect import Dialect

LOOPS, CHAINS = "loops", "chains"
KERNELS: dict[str, Callable[[Choices, Dialect], Function]] = {LOOPS: counted.build, CHAINS: chains.build}
_SCOUTS_A_TASK = 200


def kernel_scouts(pattern: str, dialect: Dialect, seed: str) -> list[Function]:
    """Cases whose purpose is to reach further blocks of a vectorizer."""
    kernel_from = sampler(lambda choices: tidy_names(KERNELS[pattern](choices, dialect)))
    return [kernel_from(f"{seed} {number}") for number in range(_SCOUTS_A_TASK)]
