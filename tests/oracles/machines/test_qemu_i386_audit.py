import pytest

from oracles.harness.program import ModuleRunner
from oracles.machines import qemu_i386_audit as i386_audit
from oracles.registry import correctness_setup, examine_one
from oracles.setup import THOROUGH
from oracles.targets.i686 import I686
from tests.support import straight


@pytest.mark.parametrize(("lane", "suffix"), [("i32", "i32"), ("double", "f64")])
def test_llvm_is_not_blamed_for_a_lane_that_the_mask_leaves_out(llvm, lane, suffix):
    vector = f"<4 x {lane}>"
    load = f"%r = call {vector} @llvm.masked.load.v4{suffix}.p0(ptr %p, i32 1, <4 x i1> %mask, {vector} %rest)"
    source = straight(f"ptr %p, <4 x i1> %mask, {vector} %rest", load, vector)
    verdict = examine_one(correctness_setup(llvm, "i686", (*I686.flags, "-mcpu=haswell")), source, THOROUGH)
    assert verdict.kind == "tested" or (verdict.kind == "unknown" and "maskmov" in verdict.detail)


def test_the_probe_passes_when_the_load_does_not_trap(llvm):
    run_module = ModuleRunner(correctness_setup(llvm, "i686"))

    def from_the_stack(module):
        return run_module(module.replace("(%eax)", "(%esp)"))

    assert i386_audit.miscomputed("vpmaskmovd (%eax), %xmm1, %xmm1", from_the_stack) == []


def test_a_trap_counts_only_against_code_with_a_masked_load():
    def traps(_):
        return b""

    assert i386_audit.miscomputed("  vpmaskmovq\t8(%eax), %ymm1, %ymm1", traps) == ["vpmaskmovq"]
    assert i386_audit.miscomputed("  vpmaskmovq \t%ymm0, %ymm1, (%eax)\n  vmaskmovdqu %xmm0, %xmm1", traps) == []
