import pytest

from oracles.failure import Failure
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK
from tests.support import spoiling_input, straight, wrapper
from triage.investigate import investigate


@pytest.mark.slow
def test_a_fault_is_new_if_the_baseline_fails_only_on_the_unreduced_case(tmp_path):
    build = toolchain(str(wrapper(tmp_path / "build", opt=spoiling_input("s/= ashr /= lshr /"))))
    baseline = toolchain(str(wrapper(tmp_path / "baseline", opt=spoiling_input("s/= mul /= add /"))))
    case = straight("i8 %a, i8 %b, i8 %c", "%s = ashr i8 %a, %b", "%r = mul i8 %s, %c", "i8")
    assert examine_one(correctness_setup(baseline, "opt"), case, QUICK).is_fault
    setup = correctness_setup(build, "opt")
    finding = investigate(Failure(setup, case, examine_one(setup, case, QUICK), baseline=baseline)).finding
    assert "mul" not in finding.ir and finding.not_in_baseline == baseline.version
