"""Each target's facts, checked against the real `llc`."""

import re

import pytest

from oracles.compiler.assembly import assemblies
from oracles.llvm import process
from oracles.registry import correctness_setup
from oracles.setup import THOROUGH
from oracles.targets.table import BACK_ENDS, TARGETS, implied_target
from tests.support import function, straight


@pytest.mark.parametrize("name", TARGETS)
def test_a_targets_own_flags_imply_it(name):
    assert implied_target(TARGETS[name].flags) == name


@pytest.mark.parametrize("name", BACK_ENDS)
def test_the_pointer_width_is_that_of_the_triple(llvm, name):
    target = BACK_ENDS[name]
    listing = process.run([llvm.llc, f"-mtriple={target.triple}"], b"@p = global ptr null").output.decode()
    assert int(re.search(r"\.size\s+p, (\d+)", listing)[1]) * 8 == target.pointer_bits


@pytest.mark.parametrize("name", BACK_ENDS)
def test_assembly_is_read_for_copies_and_calls(llvm, name):
    first, second = (function(f"define i32 @f(i32 %a, i32 %b) {{ ret i32 %{which} }}") for which in "ab")
    wide = "i64" if BACK_ENDS[name].pointer_bits == 32 and name != "wasm32" else "i128"
    division = straight(f"{wide} %a, {wide} %b", f"%r = udiv {wide} %a, %b", wide)
    first, second, division = assemblies(correctness_setup(llvm, name), [first, second, division], THOROUGH)
    assert first.text != second.text and first.cost == second.cost
    assert division.calls_helpers and not second.calls_helpers
