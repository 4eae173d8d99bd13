import pytest

from oracles.compiler.listings import listings
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup
from oracles.setup import CONCRETE
from oracles.targets.table import TARGETS
from tests.support import function, spoiling_output, straight, wrapper

LOOP = function("""define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [1, %entry], [%next, %loop]
  %next = mul i32 %i, 3
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}""")


def scaled(lane):
    return straight("<4 x i32> %a", f"%r = mul <4 x i32> %a, <i32 3, i32 7, i32 {lane}, i32 5>", "<4 x i32>")


@pytest.mark.parametrize("target", TARGETS)
def test_a_listing_shows_a_constant_and_not_the_functions_place(llvm, target):
    found = listings(correctness_setup(llvm, target), [scaled(99), LOOP, scaled(101), LOOP, scaled(99)], CONCRETE)
    assert found[0] == found[4] != found[2] and found[1] == found[3] and isinstance(found[1], str)


def test_a_change_in_what_a_function_only_refers_to_shows_in_its_listing(llvm, tmp_path):
    cases = [straight("i8 %a", "%r = call i8 @llvm.ctpop.i8(i8 %a)", "i8"), scaled(99)]
    other = toolchain(str(wrapper(tmp_path / "llvm", opt=spoiling_output("/^attributes/s/ speculatable//"))))
    before, after = (listings(correctness_setup(each, "opt"), cases, CONCRETE) for each in (llvm, other))
    assert before[0] != after[0] and before[1] == after[1]


@pytest.mark.parametrize(
    ("target", "flags"),
    [("opt", ("-passes=default<O2>",)), ("aarch64", ("-mtriple=arm64-apple-macos",)), ("x86-64", ("-mtriple=x86_64-windows-msvc",))],
)  # fmt: skip
def test_other_pipelines_and_object_formats_give_listings_too(llvm, target, flags):
    found = listings(correctness_setup(llvm, target, flags), [scaled(99), scaled(101)], CONCRETE)
    assert all(isinstance(each, str) for each in found) and found[0] != found[1]
