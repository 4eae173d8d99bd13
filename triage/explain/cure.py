"""Which suspect the fault needs. Only such a one is worth a maintainer's time."""

from collections.abc import Sequence
from contextlib import suppress

from oracles.failure import Failure
from oracles.llvm.coverage.image import NoCoverage
from oracles.registry import examine_one
from oracles.setup import QUICK, Setup
from reference.ir.function import Function
from reference.ir.values import Input
from triage.group.disabling import Effect, effects_of_disabling, entries_of
from triage.group.spectra import bare_name, image_for

_SUSPECTS_TRIED = 2


def curing_suspect(setup: Setup, function: Function, given: Input | None, suspects: Sequence[str]) -> str:
    """The first suspect without which the function compiles rightly, or nothing."""
    verdict = examine_one(setup, function, QUICK._replace(first=given))
    if not verdict.is_fault:
        return ""
    with suppress(NoCoverage):
        image = image_for(setup)
        for suspect in suspects[:_SUSPECTS_TRIED]:
            namesakes = image.functions_named(bare_name(suspect).rpartition("::")[2])
            entries = entries_of(image, (each for each in namesakes if image.name(each) == suspect))
            if entries and Effect.CURES in effects_of_disabling(entries, [Failure(setup, function, verdict)]):
                return suspect
    return ""
