"""The batches about one machine's own intrinsics. They go only to its back end, and to `opt` with its triple."""

import random
from collections.abc import Collection, Sequence
from dataclasses import replace

from fuzz.generate.target_intrinsics import PATTERN, has_intrinsics
from oracles.setup import Setup
from oracles.targets.flags import abi_flags
from oracles.targets.opt import OPT
from oracles.targets.table import BACK_ENDS
from oracles.targets.target import BackEnd, Tool
from reference.syntax.dialect import Dialect

_USUAL_SHARE = 0.15
# These batches also bring a machine most of its scalable code.
_SCALABLE_SHARE = 0.4
_PIPELINE_SHARE = 0.25


def draw_machine(
    source: random.Random, targets: Collection[str], patterns: Collection[str], dialect: Dialect, *, unasked: bool
) -> BackEnd | None:
    """The back end whose intrinsics a batch is about, if any. With `unasked`, some are though no pattern is named."""
    usable = [each for each in BACK_ENDS.values() if each.extensions and has_intrinsics(each.extensions[-1], dialect)]
    machines = [each for each in usable if each.name in targets] * 2
    if OPT.name in targets:
        # To `opt`, back ends with one triple and one set of intrinsics are the same.
        machines += {(each.triple, each.extensions): each for each in reversed(usable)}.values()
    if not machines:
        return None
    machine = source.choice(machines)
    usual = _SCALABLE_SHARE if machine.scalable_vectors and machine.name in targets else _USUAL_SHARE
    share = (PATTERN in patterns) / len(patterns) if patterns else usual * unasked
    return machine if source.random() < share else None


def setups_for(machine: BackEnd, setups: Sequence[Setup], source: random.Random, *, vary_opt: bool) -> list[Setup]:
    """Those of one toolchain's setups that can take the machine's intrinsics. `opt` folds them only given a triple."""
    judging = [each for each in setups if each.oracle.judges_correctness]
    kept = [each for each in judging if each.target.name == machine.name]
    opt = next((each for each in judging if each.tool is Tool.OPT), None)
    if not (opt and vary_opt):
        return [opt, *kept] if opt else kept
    pipelines = [OPT.flags, ("-passes=default<O2>",)] if source.random() < _PIPELINE_SHARE else [OPT.flags]
    aimed = [replace(opt, flags=(*flags, *abi_flags(machine.flags))) for flags in pipelines]
    return [*([each for each in aimed if not each.refusal()] or [opt]), *kept]
