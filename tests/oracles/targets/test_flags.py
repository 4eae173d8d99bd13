import pytest

from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK
from oracles.targets.table import BACK_ENDS
from tests.support import straight

RISCV = "-mtriple=riscv64-linux-gnu -target-abi=lp64d -mattr=+m,+f,+d,+v"
CASE = straight("i1 %c, i32 %a, i32 %b", "%r = select i1 %c, i32 %a, i32 %b", "i32")


@pytest.mark.parametrize(
    ("target", "flags", "cause"),
    [
        ("aarch64", "-mtriple=aarch64_be-linux-gnu", "aarch64_be"),
        ("aarch64", "-mtriple powerpc64-linux-gnu", "powerpc64"),
        ("aarch64", "-march=arm", "arm"),
        ("aarch64", "-mtriple=aarch64-linux-gnu -mattr=+v8.9a", "+v8.9a"),
        ("riscv64", "-mtriple=riscv32", "riscv32"),
        ("riscv64", f"{RISCV},+zicond", "+zicond"),
        ("riscv64", f"{RISCV} --mattr +zvl256b", "+zvl256b"),
        ("x86-64", "-mtriple=x86_64-linux-gnux32", "gnux32"),
        ("wasm32", "-mtriple=wasm64-unknown-unknown", "wasm64"),
    ],
)
def test_code_for_another_machine_is_compiled_but_not_judged(llvm, target, flags, cause):
    verdict = examine_one(correctness_setup(llvm, target, tuple(flags.split())), CASE, QUICK)
    assert verdict.kind == "unknown" and verdict.not_run and cause in verdict.detail


def test_another_name_for_the_same_machine_still_runs(llvm):
    assert examine_one(correctness_setup(llvm, "aarch64", ("-mtriple=arm64-linux-gnu",)), CASE, QUICK).kind == "tested"


@pytest.mark.parametrize("target", [each for each in BACK_ENDS.values() if each.emulated], ids=lambda each: each.name)
def test_the_emulator_has_all_that_campaigns_ask_for(target):
    assert {target.emulated.obstacle((*target.flags, *variation)) for variation in target.variations} == {""}
