import os
import shutil

import pytest

from oracles.harness.plain_bitcasts import with_plain_bitcasts
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup, examine_one
from oracles.setup import THOROUGH
from reference.ir.data_layout import DataLayout
from reference.refinement.refine import refine
from tests.support import run_json, spoiling_input, straight, wrapper

SHIFT = straight("<4 x i32> %a", "%r = ashr <4 x i32> %a, splat (i32 3)", "<4 x i32>")
SUM = "define i32 @f(i32 %a) {\n%r = add i32 %a, 65\nret i32 %r\n}"


def spoiled(tmp_path, target, rule):
    return correctness_setup(toolchain(str(wrapper(tmp_path, llc=spoiling_input(rule)))), target)


def test_a_vector_fault_is_cleared_by_scalar_code(tmp_path):
    setup = spoiled(tmp_path, "s390x", "s/ashr <4 x i32>/lshr <4 x i32>/")
    verdict = examine_one(setup, SHIFT, THOROUGH)
    assert verdict.kind == "miscompile" and "scalarised at -O0, it is right" in verdict.detail


def test_a_scalar_fault_at_every_level_is_cleared_by_another_release(tmp_path):
    setup = spoiled(tmp_path, "ppc64le", r"s/(add i32 %[a-z0-9.]+), 65/\1, 66/")
    verdict = examine_one(setup, straight("i32 %a", "%r = add i32 %a, 65", "i32"), THOROUGH)
    assert verdict.kind == "miscompile" and "by LLVM 22" in verdict.detail


@pytest.mark.slow
def test_llvm_is_not_blamed_for_an_emulator_that_miscomputes(tmp_path):
    lying = tmp_path / "qemu-ppc64le"
    lying.write_text(f'#!/bin/sh\n{shutil.which("qemu-ppc64le")} "$@" | tr A B\n')
    lying.chmod(0o755)
    (tmp_path / "sum.ll").write_text(SUM)
    words = ("check", tmp_path / "sum.ll", "--llvm", 22, "--target", "ppc64le")
    (result,) = run_json("fuzz", *words, status=3, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert result["verdict"] == "unknown" and "held back" in result["detail"]


@pytest.mark.parametrize("big_endian", [False, True])
@pytest.mark.parametrize(("old", "new"), [("<3 x i4>", "<2 x i6>"), ("i3", "<3 x i1>"), ("<4 x i8>", "float")])
def test_a_bitcast_spelled_as_shifts_means_the_same(old, new, big_endian):
    source = straight(f"{old} %a", f"%r = bitcast {old} %a to {new}", new)._replace(layout=DataLayout(big_endian))
    plain = with_plain_bitcasts(source)
    assert plain.size > source.size and refine(source, plain).verdict == "correct"
