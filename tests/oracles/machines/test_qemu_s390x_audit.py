import struct

from oracles.harness.program import ModuleRunner
from oracles.machines import qemu_s390x_audit as s390x_audit
from oracles.registry import correctness_setup, examine_one
from oracles.setup import THOROUGH
from tests.support import straight


def test_llvm_is_not_blamed_for_a_widening_multiply(llvm):
    source = straight("float %a", "%x = fpext float %a to double", "%r = fmul double %x, %x", "double")
    verdict = examine_one(correctness_setup(llvm, "s390x"), source, THOROUGH)
    assert verdict.kind == "tested" or (verdict.kind == "unknown" and "mdebr" in verdict.detail)


def test_the_probe_passes_when_the_product_is_right(llvm):
    run_module = ModuleRunner(correctness_setup(llvm, "s390x"))

    def in_steps(module):
        return run_module(module.replace("mdebr %f0, %f2", "ldebr %f0, %f0; ldebr %f2, %f2; mdbr %f0, %f2"))

    assert s390x_audit.miscomputed("mdebr %f0, %f2", in_steps) == []


def test_a_wrong_product_counts_only_against_code_that_multiplies_so():
    def wrong(_):
        return struct.pack(">d", 5.0)

    assert s390x_audit.miscomputed("mdeb %f0, 0(%r2)", wrong) == ["mdeb"]
    assert s390x_audit.miscomputed("mdbr %f0, %f2", wrong) == []
