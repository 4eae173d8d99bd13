import pytest

from fuzz.patches.reading import read_patch
from oracles.modules.outline import Outline
from oracles.modules.run_lines import run_lines

PATH = "llvm/test/Transforms/InstCombine/twice.ll"
LONG = "".join(f"  call void @use(i8 {number})\n" for number in range(6))
TEST = f"""; RUN: opt < %s -passes='instcombine<no-verify-fixpoint>' -S | FileCheck %s
target datalayout = "E"
declare void @use(i8)

define internal i8 @callee() {{
  ret i8 1
}}

define i8 @short(i8 %x.y) {{
; CHECK-LABEL: @short(
; CHECK-NEXT:    [[R:%.*]] = add i8 [[X_Y:%.*]], [[X_Y]]
; CHECK-NEXT:    ret i8 [[R]]
;
  %a = xor i8 %x.y, 0
  %b = xor i8 %a, 0
  %r = add i8 %b, %x.y
  ret i8 %r
}}

define i8 @long(ptr %p) #0 {{
; CHECK-LABEL: @long(
; CHECK-NEXT:    gone
{LONG}  %v = load i8, ptr %p, !range !0
  %w = call i8 @callee()
  ret i8 %v
}}

; CHECK-LABEL: @labelled_above(
; CHECK: above
define void @labelled_above() {{
  ret void
}}

attributes #0 = {{ nounwind }}
!0 = !{{i8 0, i8 2}}
"""


def names(module):
    return list(Outline(module).definitions)


@pytest.mark.parametrize(
    ("old", "new", "touched"),
    [
        ("; CHECK-NEXT:    gone\n", "", ["callee", "long"]),
        ("add i8 [[X_Y:%.*]], [[X_Y]]", "shl i8 [[X_Y:%.*]], 1", ["short"]),
        ("CHECK: above", "CHECK: other", ["labelled_above"]),
        ("target data", "; RUN: opt -passes=gvn %s\ntarget data", ["callee", "short", "long", "labelled_above"]),
    ],
)
def test_a_checkout_gives_the_whole_functions_whose_checks_change(repository, old, new, touched):
    after = TEST.replace(old, new)
    diff = repository.change(PATH, TEST, after)
    for source in (after, TEST):
        repository.write({PATH: source})
        [test] = read_patch(diff, "patch", repository.folder).tests
        assert test.whole == after and names(test.touched) == touched
        assert run_lines(test.touched) == run_lines(after)
        assert all(line in test.touched for line in ('datalayout = "E"', "declare void", "attributes #0", "!0 = "))


def test_without_a_checkout_the_old_checks_give_the_function_before_the_fold(repository):
    diff = repository.change(PATH, TEST, TEST.replace("add i8 [[X_Y:%.*]], [[X_Y]]", "shl i8 [[X_Y:%.*]], 1"))
    patch = read_patch(diff, "patch", None)
    function = "define i8 @short(i8 %x_y) {\n  %r = add i8 %x_y, %x_y\n  ret i8 %r\n}\n"
    assert patch.tests[0].touched == f"; RUN: opt -passes=instcombine\n\n{function}" and not patch.left_out


def test_a_function_that_the_diff_shows_in_part_is_named(repository):
    diff = repository.change(PATH, TEST, TEST.replace("gone", "here"))
    patch = read_patch(diff, "patch", None)
    assert not patch.tests
    assert patch.left_out == (f"{PATH}: the diff shows only part of @long; give --checkout, or use `git diff -W`",)
    [test] = read_patch(repository.git("diff", "HEAD~", "-W"), "patch", None).tests
    assert names(test.touched) == ["long"] and "!range" not in test.touched
    assert test.touched.endswith("declare void @use(i8)\ndeclare i8 @callee()\n")


@pytest.mark.parametrize(
    ("folder", "run_line", "back_ends"),
    [
        ("Transforms/AggressiveInstCombine", "opt -passes=aggressive-instcombine", ()),
        ("Transforms/DeadStoreElimination", "opt -passes=dse", ()),
        ("Transforms/SLPVectorizer/X86", "opt -passes=slp-vectorizer -mtriple=x86_64", ()),
        ("Transforms/PhaseOrdering", "", ()),
        ("CodeGen/PowerPC", "llc -mtriple=powerpc64le", ("ppc64le",)),
        ("CodeGen/AArch64/GlobalISel", "llc -mtriple=aarch64", ("aarch64-gisel",)),
        ("CodeGen/AMDGPU", "llc -mtriple=amdgpu", ()),
    ],
)
def test_the_folder_stands_in_for_run_lines_that_are_not_shown(repository, folder, run_line, back_ends):
    path = f"llvm/test/{folder}/twice.ll"
    patch = read_patch(repository.change(path, TEST, TEST + "define void @new() {\n  ret void\n}\n"), "patch", None)
    [test] = patch.tests
    assert test.touched.startswith(f"; RUN: {run_line}") if run_line else "RUN" not in test.touched
    assert names(test.touched) == ["new"] and patch.back_ends == back_ends
    foreign = (f"{path} is for amdgpu, which is no target of foldfuzz",)
    assert patch.left_out == (foreign if "AMDGPU" in folder else ())
