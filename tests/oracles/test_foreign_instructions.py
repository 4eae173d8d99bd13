"""An instruction that the chosen CPU lacks is a fault of LLVM."""

import shlex

import pytest

from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup, examine_one, instruction_setups
from oracles.setup import QUICK
from oracles.targets.table import BACK_ENDS, completed
from tests.support import straight, wrapper

COUNT = straight("i64 %a", "%r = call i64 @llvm.ctpop.i64(i64 %a)", "i64")
QUOTIENT = straight("half %a, half %b", "%r = fdiv half %a, %b", "half")
CASES = [
    ("x86-64", "+popcnt", COUNT),
    ("i686", "+popcnt", COUNT),
    ("riscv64", "+zbb", COUNT),
    ("aarch64", "+fullfp16", QUOTIENT),
    ("arm", "+fullfp16", QUOTIENT),
    ("s390x", "+miscellaneous-extensions-3", COUNT),
]


def verdict_of(llvm, target, function, flags=""):
    (setup,) = instruction_setups(
        correctness_setup(llvm, target, completed(BACK_ENDS[target], tuple(shlex.split(flags))))
    )
    return examine_one(setup, function, QUICK)


def using(tmp_path, feature):
    """An `llc` that selects instructions as if it had the feature, and assembles as it should."""
    script = f'if grep -q sideeffect $ir; then $real "$@" <$ir; else $real "$@" -mattr={feature} <$ir; fi'
    return toolchain(str(wrapper(tmp_path, llc=script)))


@pytest.mark.parametrize(("target", "feature", "function"), CASES, ids=[each[0] for each in CASES])
def test_it_is_a_fault_only_without_the_feature(tmp_path, target, feature, function):
    careless = using(tmp_path, feature)
    verdict = verdict_of(careless, target, function)
    assert verdict.kind == "crash" and "the CPU lacks" in verdict.detail
    assert verdict_of(careless, target, function, f"-mattr={feature}").passed
    assert verdict_of(careless, target, function._replace(attributes=(f'"target-features"="{feature}"',))).passed


def test_a_cpu_has_all_that_its_features_imply(tmp_path):
    assert verdict_of(using(tmp_path, "+popcnt"), "x86-64", COUNT, "-mcpu=haswell").passed


def test_rep_bsf_is_no_tzcnt(llvm):
    assert verdict_of(llvm, "x86-64", straight("i32 %a", "%r = call i32 @llvm.cttz.i32(i32 %a, i1 true)", "i32")).passed
