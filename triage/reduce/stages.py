"""Reduce a failure with the real LLVM as the judge, without sliding into another fault."""

from collections.abc import Iterator
from itertools import islice

from oracles.llvm.setup import QUICK, REFERENCE, Setup
from oracles.llvm.toolchain import Toolchain
from oracles.refinement import optimized
from oracles.registry import correctness_setup
from reference.ir.function import Function
from reference.ir.validate import is_valid
from reference.syntax.constants import format_type
from triage.group import signature
from triage.group.matching import body, type_class
from triage.reduce import steps
from triage.reduce.hints import Hints
from triage.reduce.interestingness import InterestingnessTest
from triage.reduce.reducer import EVERYTHING, STRUCTURE, Failing, Reducer
from triage.reduce.types import plainer_types

_SECONDS = 12  # for each of the two stages
# A fault at this many other types is one fault. At fewer, those may be faults of their own.
_WIDESPREAD = 3


class ReductionStages:
    def __init__(self, setup: Setup, baseline: Toolchain | None) -> None:
        self._setup, self._baseline = setup, baseline
        rewritable = setup.oracle in ("refinement", "execution") and setup.target != REFERENCE
        self._opt = correctness_setup(setup.toolchain, "opt") if rewritable else None

    def roughly(self, failing: Failing) -> Failing:
        """Only code goes. The types and operations that stay are the case's own."""
        interesting = InterestingnessTest(self._setup, failing.verdict, self._baseline, loosely=True)
        return Reducer(interesting, self._setup.toolchain.dialect, _SECONDS).reduce(
            failing, (*STRUCTURE, self._rewritten)
        )

    def fully(self, failing: Failing) -> Failing:
        interesting = InterestingnessTest(self._setup, failing.verdict, self._baseline)
        kinds = [*EVERYTHING, self._rewritten]
        function, type_ = failing.function, signature.main_type(failing.function)
        if len(body(function)) == 1 and type_class(type_) == format_type(type_):
            kinds.remove(steps.plainer_operations)
            hints = Hints(*failing)
            others = [
                each for each in dict.fromkeys(plainer_types(function, hints)) if each != function and is_valid(each)
            ]
            if len(list(islice(interesting.failing(others, hints), _WIDESPREAD))) < _WIDESPREAD:
                kinds.remove(plainer_types)
        return Reducer(interesting, self._setup.toolchain.dialect, _SECONDS).reduce(failing, kinds)

    def _rewritten(self, function: Function, _: Hints) -> Iterator[Function]:
        """What `opt` makes of a function often fails too, and is the same for many ways to write it."""
        outputs = optimized(self._opt, [function], QUICK) if self._opt else []
        return (output for output in outputs if isinstance(output, Function))
