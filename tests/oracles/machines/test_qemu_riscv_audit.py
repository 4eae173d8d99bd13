import pytest

from oracles.harness.program import ModuleRunner
from oracles.machines import qemu_riscv_audit as riscv_audit
from oracles.registry import correctness_setup, examine_one
from oracles.setup import THOROUGH
from oracles.targets.riscv64 import RISCV64
from oracles.targets.table import completed
from tests.support import straight


def with_bit_manipulation(llvm, *flags):
    return correctness_setup(llvm, "riscv64", completed(RISCV64, ("-mattr=+zba,+zbb,+zbs", *flags)))


@pytest.mark.slow
def test_qemu_and_the_audit_agree_but_for_the_fault_of_qemu_7(llvm):
    assert riscv_audit.miscomputed(" ".join(riscv_audit.AUDITED), ModuleRunner(with_bit_manipulation(llvm))) in (
        [],
        ["ctzw"],
    )


def test_one_wrong_result_is_noticed(llvm, monkeypatch):
    monkeypatch.setitem(riscv_audit._UNARY, "cpop", lambda a: a.bit_count() + (a == 2**63))
    assert riscv_audit.miscomputed("cpop a0, a0\nclz a0, a0", ModuleRunner(with_bit_manipulation(llvm, "-O3"))) == [
        "cpop"
    ]


def test_llvm_is_not_blamed_for_qemu(llvm):
    """The select leaves garbage above bit 31, which `ctzw` must ignore."""
    counting = straight(
        "i1 %c, i32 %a, i32 %b",
        "%s = select i1 %c, i32 %a, i32 %b",
        "%r = call i32 @llvm.cttz.i32(i32 %s, i1 false)",
        "i32",
    )
    verdict = examine_one(with_bit_manipulation(llvm), counting, THOROUGH)
    assert verdict.kind == "tested" or (verdict.kind == "unknown" and "miscomputes ctzw" in verdict.detail)
