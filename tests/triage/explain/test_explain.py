import pytest

import corpus
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup
from oracles.symptom import NO_SYMPTOM
from reference.refinement.refine import refine
from reference.semantics.langref import LangRef
from reference.syntax.parser import parse_input
from tests.support import function, straight
from triage.explain.garbage import needs_garbage
from triage.explain.repairs import proved_repair
from triage.explain.step import wrong_step
from triage.explain.widths import widths_of

ODD_CTLZ = function((corpus.ROOT / "found" / "ctlz-xor-odd-width.ll").read_text())


def of_two(*lines):
    return straight("i8 %a, i8 %b", *lines, "i8")


@pytest.mark.parametrize(
    ("source", "output", "advice"),
    [
        (["%r = add nuw i8 %a, %b"], ["%r = add nuw nsw i8 %b, %a"], "dropping `nsw` from `%r = add`"),
        (["%r = call i8 @llvm.ctpop.i8(i8 %a)"], ["%r = call noundef i8 @llvm.ctpop.i8(i8 %a)"], "dropping `noundef` from `%r = ctpop`"),
        (["%r = call i8 @llvm.cttz.i8(i8 %a, i1 false)"], ["%r = call i8 @llvm.cttz.i8(i8 %a, i1 true)"], "passing `i1 false` to `%r = cttz`"),
        (["%z = icmp eq i8 %a, 0", "%p = mul i8 %a, %b", "%r = select i1 %z, i8 0, i8 %p"], ["%r = mul i8 %a, %b"], "freezing `%b` where `%r = mul` uses it"),
        (["%r = and i8 %a, %a"], ["%r = udiv i8 %a, poison"], "putting `1` in place of `poison` in operand 1 of `%r = udiv`"),
        (["%r = sub i8 %a, %b"], ["%r = sub i8 %b, %a"], "swapping the operands of `%r = sub`"),
        (["%r = udiv i8 %a, 4"], ["%r = ashr i8 %a, 2"], "using `lshr` for `%r = ashr`"),
        (["%r = urem i8 %a, 4"], ["%r = and i8 %a, 4"], "putting `3` in place of `4` in operand 1 of `%r = and`"),
    ],
)  # fmt: skip
def test_one_edit_is_found_and_proved(source, output, advice):
    repair = proved_repair(of_two(*source), of_two(*output), [LangRef()])
    assert (repair.edit.advice, repair.bounds) == (advice, "")
    assert refine(of_two(*source), repair.edit.function).verdict == "correct"


@pytest.mark.parametrize(
    ("source", "output", "advice"),
    [
        ("fsub half %a, 0.0", "fadd half %a, 0.0", "using `fsub` for `%r = fadd`"),
        ("fmul half %a, -2.0", "fmul half %a, 2.0", "putting `-2.0` in place of `2.0`"),
        ("call half @llvm.fabs.f16(half %a)", "call nofpclass(inf) half @llvm.fabs.f16(half %a)", "dropping `nofpclass`"),
    ],
)  # fmt: skip
def test_floating_point_is_repaired_too(source, output, advice):
    pair = (straight("half %a", f"%r = {each}", "half") for each in (source, output))
    assert proved_repair(*pair, [LangRef()]).edit.advice.startswith(advice)


def test_an_edit_that_mends_only_the_failing_input_is_no_repair():
    source, output = of_two("%r = add i8 %a, %b"), of_two("%r = mul nuw i8 %a, %b")
    failing = parse_input("i8 -1, i8 -128", source)
    assert proved_repair(source, output, [LangRef()], failing) is None


def test_returning_the_expected_constant_is_no_repair():
    source, output = (function(f"define i8 @f() {{\nret i8 {each}\n}}") for each in (3, 4))
    assert proved_repair(source, output, [LangRef()]) is None


def test_an_edit_that_only_passes_tests_is_no_proved_repair():
    # In haste a loop over memory is run, and not given to Z3.
    def filling(step):
        return function(
            "define void @f(ptr %p, i8 %a) {\ne:\nbr label %l\nl:\n%i = phi i64 [0, %e], [%n, %l]\n"
            f"%q = getelementptr i8, ptr %p, i64 %i\n%r = {step}\nstore i8 %r, ptr %q\n%n = add i64 %i, 1\n"
            "%c = icmp eq i64 %n, 8\nbr i1 %c, label %x, label %l\nx:\nret void\n}"
        )

    source, output = filling("mul i8 %a, 2"), filling("shl nsw i8 %a, 1")
    assert refine(source, output).verdict == "miscompile"
    assert proved_repair(source, output, [LangRef()]) is None


def test_a_right_output_needs_no_repair():
    assert proved_repair(of_two("%r = add nsw i8 %a, %b"), of_two("%r = add nsw i8 %b, %a"), [LangRef()]) is None


def test_the_step_is_the_first_that_is_wrong(llvm):
    """The sum of zero goes in a right step, ahead of the wrong one."""
    source = straight("<3 x i1> %m, i8 %x", "%y = add i8 %x, 0", "%s = sext <3 x i1> %m to <3 x i8>", "%p = call i8 @llvm.vector.reduce.mul.v3i8(<3 x i8> %s)", "%r = xor i8 %p, %y", "i8")  # fmt: skip
    step = wrong_step(correctness_setup(llvm, "opt"), source, "instcombine", None)
    assert [each.op for each in step.before.instructions()] == ["sext", "vector.reduce.mul", "xor", "ret"]
    assert "vector.reduce.mul" in [each.op for each in step.rewritten]
    assert refine(source, step.before).verdict == "correct" and refine(step.before, step.after).verdict == "miscompile"


@pytest.mark.slow
def test_a_release_that_ignores_the_counter_gives_no_step():
    assert wrong_step(correctness_setup(toolchain("18"), "opt"), ODD_CTLZ, "instcombine", None) is None


def test_a_fault_of_odd_widths_shows_at_no_power_of_two(llvm):
    widths = widths_of(correctness_setup(llvm, "opt"), ODD_CTLZ, NO_SYMPTOM)
    assert widths.bad == [3, 5, 12] and {8, 16} <= set(widths.good)


@pytest.mark.parametrize(("name", "answer"), [("wasm-short-vector-shift", True), ("wasm-wide-bitmask", False)])
def test_garbage_is_blamed_only_if_zeros_mend_it(llvm, name, answer):
    path = corpus.ROOT / "found" / f"{name}.ll"
    source = function(path.read_text())
    given = parse_input(corpus.headers(path)["input"], source)
    assert needs_garbage(correctness_setup(llvm, "wasm32"), source, given) is answer
