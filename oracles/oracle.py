"""The names of the oracles. They are stored with each finding, so they never change."""

from enum import StrEnum


class Oracle(StrEnum):
    """oracles/registry.py gives the function for each, but for those that take whole modules."""

    # What an optimizer makes must refine its source.
    REFINEMENT = "refinement"
    # What a back end makes must compute what the evaluator does.
    EXECUTION = "execution"
    # A tool must not crash, hang or emit invalid IR on a module as it was written, which we may be unable to read.
    WHOLE_MODULE = "whole-module"
    # The code of a module's function must do the same however it is built. That needs no model of its meaning.
    DIFFERENTIAL = "differential"
    # A back end must emit no instruction that the chosen CPU lacks.
    INSTRUCTIONS = "instructions"
    # LLVM lacks one of the reference optimizer's folds.
    REFERENCE = "reference"
    # InstCombine makes one of those folds, and the machine code gets worse.
    HARMFUL = "harmful"
    # A loop is cheaper when an invariant operand is computed beside its use.
    SINKING = "sinking"
    # A search finds a cheaper function than the one that `opt -O2` leaves of real code.
    SEARCH = "search"
    # An older release gave cheaper code.
    REGRESSION = "regression"
    # `opt` loses a fold when operands are swapped, when a poison flag is added, or when scalars become splats.
    COMMUTE = "commute"
    FLAG = "flag"
    SPLAT = "splat"

    @property
    def judges_correctness(self) -> bool:
        """Whether a pass says that the output is right. The other oracles only ever report a fault or a missed fold."""
        return self in (Oracle.REFINEMENT, Oracle.EXECUTION) or self.takes_modules

    @property
    def takes_modules(self) -> bool:
        """Whether its cases stay text, which our parser may be unable to read."""
        return self in (Oracle.WHOLE_MODULE, Oracle.DIFFERENTIAL)
