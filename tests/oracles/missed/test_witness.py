from dataclasses import replace

import pytest

from oracles.missed.variants import cheaper_ir
from oracles.registry import correctness_setup
from oracles.setup import QUICK
from tests.support import straight


@pytest.mark.parametrize(("shift", "is_reported"), [("lshr i8 1, %x", True), ("lshr exact i8 1, %x", False)])
def test_no_oracle_reports_a_fold_on_a_step_that_has_one_value(llvm, shift, is_reported):
    idle = replace(correctness_setup(llvm, "opt"), flags=("-passes=verify",))
    slow = straight("i8 %x, i8 %y", f"%s = {shift}", "%t = xor i8 %s, %y", "%r = xor i8 %t, %y", "i8")
    quick = straight("i8 %x, i8 %y", f"%r = {shift}", "i8")
    assert bool(cheaper_ir(idle, slow, slow, quick, "", QUICK)) == is_reported
