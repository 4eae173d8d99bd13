"""Inputs that Z3 chooses for compiled code."""

import pytest

from oracles.compiler.assembly import assemblies
from oracles.llvm.releases import toolchain
from oracles.pipeline import BatchVerdicts, run_oracles
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK, THOROUGH
from oracles.targets.table import BACK_ENDS
from reference.refinement.edges import edge_inputs
from reference.refinement.samples import layout_of
from tests.support import spoiling_input, straight, wrapper

MIXED = ("%v0 = mul i32 %a, 1000003", "%v1 = add i32 %v0, 77777")


def inner_values(last, result):
    source = straight("i32 %a, i32 %b", *MIXED, last, result)
    given = [[value.lanes[0] for value in each.values] for each in edge_inputs(source, layout_of(source), 64)]
    return [((a * 1000003 + 77777) % 2**32, b) for a, b in given]


def test_a_comparison_is_made_just_true_and_just_false():
    assert {122, 123, 124} <= {value for value, _ in inner_values("%r = icmp ult i32 %v1, 123", "i1")}


def test_a_sum_just_fits_and_just_overflows():
    sums = {value + b for value, b in inner_values("%r = call i32 @llvm.uadd.sat.i32(i32 %v1, i32 %b)", "i32")}
    assert {2**32 - 1, 2**32} <= sums


def test_a_shift_gets_its_last_legal_amount():
    assert any(value == 31 and b for value, b in inner_values("%r = lshr i32 %b, %v1", "i32"))


@pytest.mark.parametrize("target", BACK_ENDS)
def test_a_number_is_read_from_the_code_even_in_halves(llvm, target):
    source = straight("i32 %a", "%r = icmp eq i32 %a, -559038737", "i1")
    (listing,) = assemblies(correctness_setup(llvm, target), [source], QUICK)
    assert 559038737 in map(abs, listing.numbers(BACK_ENDS[target].assembly)), listing.text


def test_a_fault_at_one_inner_number_needs_the_solver(tmp_path):
    """Where a sum is that number, its lowest bit is flipped. The harness's own values do not have such names."""
    wrong = rf"%real\1 = \2  %is\1 = icmp eq i32 %real\1, {0x3C6EF372}  %bit\1 = zext i1 %is\1 to i32"
    script = spoiling_input(rf"s/%(v[0-9]+) = (add i32 .*)/{wrong}  %\1 = xor i32 %real\1, %bit\1/")
    setup = correctness_setup(toolchain(str(wrapper(tmp_path, llc=script))), "aarch64")
    source, found = straight("i32 %a, i32 %b", *MIXED, "%r = xor i32 %v1, %b", "i32"), BatchVerdicts()
    run_oracles([setup], [source], THOROUGH, found)
    assert found.verdicts["aarch64"][0].kind == "miscompile" and examine_one(setup, source, THOROUGH).kind == "tested"
