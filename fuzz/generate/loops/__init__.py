"""Code for the vectorizers: counted loops, and straight-line chains that do nearly the same in each lane."""

from collections.abc import Callable

from fuzz.generate.choices import Choices
from fuzz.generate.loops import chains, counted
from reference.ir.function import Function
from reference.syntax.dialect import Dialect

LOOPS, CHAINS = "loops", "chains"
KERNELS: dict[str, Callable[[Choices, Dialect], Function]] = {LOOPS: counted.build, CHAINS: chains.build}
