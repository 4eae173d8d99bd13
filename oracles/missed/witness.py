"""What makes a function a witness, and what makes a case worth a maintainer's time."""

from dataclasses import replace

from oracles.clock import stage
from oracles.listing import Listing
from oracles.verdict import Options, Setup, Verdict
from reference.ir import UNUSED_LANE, Function
from reference.refinement import refine


def is_witness(witness: Function, source: Function, setup: Setup, options: Options) -> bool:
    """Proved to refine a source that is defined somewhere, under each reading of the release."""
    effort = options.effort._replace(polish=False)
    with stage("refinement"):
        judgements = (refine(source, witness, effort, [reading]) for reading in setup.toolchain.readings)
        return all(j.verdict in ("correct", "tested") and "always undefined" not in j.detail for j in judgements)


def is_everyday(function: Function) -> bool:
    """Straight-line code on the types that compilers emit, with no undef or poison lane."""
    for type_ in function.types():
        whole_registers = type_.bits == 1 or not type_.lanes or type_.total_bits in (64, 128, 256)
        if type_.kind == "int" and (type_.bits not in (1, 8, 16, 32, 64) or not whole_registers):
            return False
        if type_.kind in ("ptr", "float") or type_.scalable or type_.lanes == 1:
            return False
    for each in function.instructions():
        used = (
            each.operands[:1]
            if each.op == "shufflevector" and max(each.indices) < each.operands[0].type.lanes
            else each.operands
        )
        holes = UNUSED_LANE in each.indices or any(min(getattr(x, "lanes", (0,))) < 0 for x in used)
        if (
            holes
            or each.op in ("call", "freeze", "assume")
            or (each.name and all(hasattr(x, "lanes") for x in each.operands))
        ):
            return False
    return len(function.blocks) == 1


def with_listings(verdict: Verdict, got: Listing, better: Listing) -> Verdict:
    evidence = {"cost": str(got.cost), "witness_cost": str(better.cost), "witness_output": better.text}
    return replace(verdict, output=got.text, evidence=evidence)
