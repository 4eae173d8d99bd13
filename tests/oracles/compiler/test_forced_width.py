import pytest

from oracles.compiler.float_flags import with_implied_flags
from oracles.compiler.forced_epilogue import epilogue_misfit
from oracles.refinement import optimized
from oracles.registry import correctness_setup, examine_one
from oracles.setup import THOROUGH
from tests.support import function

# The vectorizer computes the first value as the start plus 0 times the step, which is a NaN for an infinite step.
INDUCTION = """
define void @f(float %step, float %start, ptr %p) {{
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = phi float [ %start, %entry ], [ %y, %loop ]
  %q = getelementptr float, ptr %p, i64 %i
  store float %x, ptr %q
  %y = fadd {flag} float %x, %step
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret void
}}
"""


@pytest.mark.parametrize(("flag", "kind"), [("", "unknown"), ("reassoc", "miscompile")])
def test_only_a_written_reassoc_shows_a_fault_under_a_forced_width(llvm, flag, kind):
    setup = correctness_setup(llvm, "opt", ("-passes=loop-vectorize", "-force-vector-width=2"))
    assert examine_one(setup, function(INDUCTION.format(flag=flag)), THOROUGH).kind == kind


@pytest.mark.parametrize(
    ("flags", "implied"),
    [
        ("-force-vector-width=4", "reassoc"),
        ("--force-vector-width 4 -hints-allow-reordering", "reassoc"),
        ("-force-vector-width=1 -force-vector-interleave=2", ""),
        ("-force-vector-width=4 -hints-allow-reordering=false", ""),
    ],
)
def test_which_flags_give_leave_to_reorder(flags, implied):
    strict = function(INDUCTION.format(flag=""))
    assert with_implied_flags(tuple(flags.split()), strict) == function(INDUCTION.format(flag=implied))


def test_an_epilogue_that_is_forced_not_to_fit_is_not_blamed_on_llvm(llvm):
    last_half = function(
        "define half @f(ptr %p, i8 %n) {\nentry:\nbr label %loop\nloop:\n%i = phi i8 [ 0, %entry ], [ %next, %loop ]\n"
        "%q = getelementptr half, ptr %p, i8 %i\n%x = load half, ptr %q\n%next = add i8 %i, 1\n"
        "%more = icmp ne i8 %next, %n\nbr i1 %more, label %loop, label %exit\nexit:\nret half %x\n}"
    )
    flags = "-passes=loop-vectorize -mtriple=riscv64 -mattr=+v -force-vector-interleave=3 -epilogue-vectorization-force-VF=2"  # fmt: skip
    verdict = examine_one(correctness_setup(llvm, "opt", tuple(flags.split())), last_half, THOROUGH)
    assert verdict.kind == "unknown" and "epilogue of 2 does not divide the main loop's step of 3" in verdict.detail

    fitting = correctness_setup(llvm, "opt", (*flags.split(), "-force-vector-width=2"))
    (output,) = optimized(fitting, [last_half], THOROUGH)
    assert output != last_half and not epilogue_misfit(fitting.flags, last_half, output)
