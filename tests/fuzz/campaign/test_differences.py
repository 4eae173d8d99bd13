"""Which cases two builds compile differently, and what counts as slower among those."""

import pytest

from fuzz.campaign.differences import compared, slowdowns
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup
from oracles.setup import CONCRETE
from tests.support import straight, wrapper

MASKED = straight("i32 %a", "%down = lshr i32 %a, 3", "%same = or i32 %down, 0", "%r = xor i32 %same, 0", "i32")


def test_output_that_cannot_be_told_apart_by_function_is_never_taken_to_be_alike(llvm):
    for flags, differing in (((), []), (("-asm-verbose=false",), [0])):
        setup = correctness_setup(llvm, "aarch64", ("-mtriple=aarch64-linux-gnu", *flags))
        assert compared(setup, llvm, [MASKED], CONCRETE, only_in_focus=False).differing == differing


def test_fewer_instructions_count_only_for_a_pass_that_simplifies(llvm, tmp_path):
    idle = toolchain(str(wrapper(tmp_path / "idle", opt='exec $real "${@/=instsimplify*/=verify}" <$ir')))
    for flags, count in ((("-passes=instsimplify",), 1), (("-passes=instsimplify,vector-combine",), 0)):
        assert len(list(slowdowns(correctness_setup(idle, "opt", flags), llvm, [MASKED]))) == count


@pytest.mark.slow
def test_slower_machine_code_counts_only_at_a_level_that_aims_at_speed(llvm, tmp_path):
    padding = r"""sed -E 's/^  ret i32 (%[a-z0-9]+)$/  %p = alloca i32\n  store volatile i32 \1, ptr %p\n  store volatile i32 \1, ptr %p\n  store volatile i32 \1, ptr %p\n  %q = load volatile i32, ptr %p\n  ret i32 %q/' $ir | $real "$@" """
    slow = toolchain(str(wrapper(tmp_path / "slow", llc=padding)))
    for level, count in (("-O2", 1), ("-O0", 0)):
        setup = correctness_setup(slow, "aarch64", ("-mtriple=aarch64-linux-gnu", level))
        assert len(list(slowdowns(setup, llvm, [MASKED]))) == count
