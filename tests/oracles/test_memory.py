"""The real tools take what we print of memory and calls, and agree with us on what it means."""

import pytest

from oracles.llvm.releases import toolchain
from oracles.refinement import optimized
from oracles.registry import correctness_setup, examine, examine_one
from oracles.setup import QUICK, THOROUGH
from reference.ir.edit import remove_dead_code, substitute
from reference.ir.types import I1
from reference.ir.values import splat
from reference.refinement.refine import INPUTS_ONLY, refine
from tests.reference.refinement.test_memory import PAIRS, copying
from tests.support import spoiling_input, straight, wrapper

NEWER = ("vp.", "vector.")


def older(functions):
    return [each for each in functions if not any(step.op.startswith(NEWER) for step in each.instructions())]


@pytest.mark.slow
@pytest.mark.parametrize("release", ["12", "22"])
def test_what_opt_prints_back_means_the_same(release):
    functions = [each for name, each in PAIRS.items() if not name.endswith("unknown")]
    functions = functions if release == "22" else older(functions)
    setup = correctness_setup(toolchain(release), "opt", ("-passes=verify",))
    for source, echoed in zip(functions, optimized(setup, functions, QUICK), strict=True):
        assert echoed.blocks, source.name
        # These two break their own rules on every input.
        if source.name not in ("tgt_readonly_miscompile", "tgt_dead_miscompile"):
            assert refine(source, echoed, INPUTS_ONLY._replace(samples=32)).verdict == "tested", source.name


@pytest.mark.parametrize("target", ["x86-64", "wasm32"])
def test_machines_compute_what_we_do(llvm, target):
    functions = [*older(PAIRS.values()), remove_dead_code(substitute(copying(8), {"apart": splat(I1, 1)}))]
    kinds = [verdict.kind for verdict in examine(correctness_setup(llvm, target), functions, QUICK)]
    assert set(kinds) == {"tested", "unknown"} and kinds.count("tested") > 40 and kinds[-1] == "tested"


def test_pointers_overlap_on_a_machine(tmp_path):
    lines = ("store i16 0, ptr %p", "store i8 1, ptr %q", "%w = load i16, ptr %p", "%r = lshr i16 %w, 8", "i16")
    spoiled = toolchain(str(wrapper(tmp_path, llc=spoiling_input("s/ret i16 %r/ret i16 0/"))))
    verdict = examine_one(correctness_setup(spoiled, "x86-64"), straight("ptr %p, ptr %q", *lines), THOROUGH)
    assert verdict.counterexample.arguments == "ptr to i16 0, ptr as argument 0 offset 1"
