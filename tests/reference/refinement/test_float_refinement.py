"""What the LangRef promises of floating point, and what it leaves open."""

import re

import pytest

from reference.refinement.refine import INPUTS_ONLY, Effort, refine
from reference.semantics.langref import langrefs_of
from reference.syntax.parser import parse_module
from tests.support import ROOT, function, straight

DATA = ROOT / "tests" / "data" / "refinement-float"
PARAMS = "half %x, half %y, half %z, i1 %c"


def written(code, attributes=""):
    """Instructions parted by `;`, and then what is returned. `@name` is the intrinsic for `half`."""
    *body, returned = re.sub(r"@(\w+)\(", r"half @llvm.\1.f16(", code).split(";")
    return function(
        f"define {returned.split()[0]} @f({PARAMS}) {attributes} {{\n" + "\n".join(body) + f"\nret {returned}\n}}"
    )


@pytest.mark.slow
def test_verdicts_are_never_opposite_to_those_of_alive2():
    sources, targets = (parse_module((DATA / name).read_text()).functions for name in ("sources.ll", "targets.ll"))
    rows = [line.split("\t") for line in (DATA / "verdicts.tsv").read_text().splitlines()[1:]]
    verdicts = [
        (refine(sources[name], targets[name], Effort(units=1_000_000)).verdict, theirs) for name, theirs, _ in rows
    ]
    assert [pair for pair in verdicts if pair[0] not in (pair[1], "unknown")] == []
    assert sum(ours == theirs for ours, theirs in verdicts) >= 0.95 * len(rows)


SUM = "%r = fadd half %x, %y; half %r"
FUSED = "%r = call @fma(half %x, half %y, half %z); half %r"
EITHER = "%r = call @fmuladd(half %x, half %y, half %z); half %r"
UNFUSED = "%p = fmul half %x, %y; %r = fadd half %p, %z; half %r"
NAN_BITS = "%n = fdiv half 0.0, 0.0; %b = bitcast half %n to i16; i16 %b"
CANONICAL_CLASS = "%k = call @canonicalize(half %x); %r = call i1 @llvm.is.fpclass.f16(half %k, i32 {}); i1 %r"
RULES = [
    # A NaN result has either sign, and the preferred payload or an operand's.
    ("%r = fmul half %x, 1.0; half %r", "half %x", "correct"),
    ("half %x", "%r = fmul half %x, 1.0; half %r", "miscompile"),
    ("%r = fsub half -0.0, %x; half %r", "%r = fneg half %x; half %r", "correct"),
    ("%r = fneg half %x; half %r", "%r = fsub half -0.0, %x; half %r", "miscompile"),
    (SUM, "%r = fadd half %y, %x; half %r", "correct"),
    (NAN_BITS, "i16 u0xFE00", "correct"),
    (NAN_BITS, "i16 u0x7E01", "miscompile"),
    (NAN_BITS, "i16 u0x7D00", "miscompile"),
    ("%n = fdiv half 0.0, 0.0; %r = call @copysign(half 1.0, half %n); half %r", "half -1.0", "correct"),
    ("%n = fdiv half 0.0, 0.0; %b = bitcast half %n to i16; %r = xor i16 %b, %b; i16 %r", "i16 u0x8000", "miscompile"),
    ("%a = call @fabs(half %x); %r = fpext half %a to float; float %r", "%w = fpext half %x to float; %r = call float @llvm.fabs.f32(float %w); float %r", "correct"),
    ("%w = fpext half %x to float; %r = call float @llvm.fabs.f32(float %w); float %r", "%a = call @fabs(half %x); %r = fpext half %a to float; float %r", "miscompile"),
    # Flags.
    ("%r = fadd half %x, 0.0; half %r", "half %x", "miscompile"),
    ("%r = fadd nsz half %x, 0.0; half %r", "half %x", "correct"),
    ("%r = fmul nnan nsz half %x, 0.0; half %r", "half 0.0", "correct"),
    ("%r = fmul nnan half %x, 0.0; half %r", "half 0.0", "miscompile"),
    (SUM, "%r = fadd ninf half %x, %y; half %r", "miscompile"),
    ("%r = fadd half %x, 0.0; half %r", "%r = fadd nsz half %x, 0.0; half %r", "miscompile"),
    ("%r = select nnan i1 %c, half %x, half 0xH7E00; half %r", "half %x", "correct"),
    ("%r = select nnan i1 %c, half 1.0, half %x; half %r", "%r = select i1 %c, half poison, half %x; half %r", "miscompile"),
    ("%r = call nofpclass(nan) @sqrt(half -1.0); half %r", "half 5.0", "correct"),
    # A value that a rewrite flag may change is not judged, but poison is, and so is the rest of the function.
    ("%a = fadd reassoc half %x, %y; %r = fadd reassoc half %a, %z; half %r", "%a = fadd reassoc half %y, %z; %r = fadd reassoc half %x, %a; half %r", "tested"),
    ("%r = fdiv arcp half %x, 3.0; half %r", "%r = fmul arcp half %x, 0xH3555; half %r", "tested"),
    ("%r = fdiv half %x, 3.0; half %r", "%r = fmul half %x, 0xH3555; half %r", "miscompile"),
    ("%r = fadd reassoc half %x, %y; half %r", "%r = fadd reassoc nnan half %x, %y; half %r", "miscompile"),
    ("%a = fadd reassoc half %x, %y; %r = select i1 %c, half %a, half %z; half %r", "%r = fadd reassoc half %x, %y; half %r", "miscompile"),
    (EITHER, FUSED, "correct"),
    (EITHER.replace("call", "call nnan"), UNFUSED, "correct"),
    (FUSED, EITHER, "miscompile"),
    (UNFUSED.replace("%y", "3.0").replace("%z", "1.0"), FUSED.replace("%y", "3.0").replace("%z", "1.0"), "miscompile"),
    # Every reading of `minnum` is accepted.
    *(("%r = call @minnum(half 0.0, half -0.0); half %r", f"half {zero}", "correct") for zero in ("0.0", "-0.0")),
    *(("%r = call @minnum(half 0xH7D00, half 1.0); half %r", f"half {x}", "correct") for x in ("1.0", "0xH7E00")),
    ("%r = call @minnum(half 0xH7E00, half 1.0); half %r", "half 0xH7E00", "miscompile"),
    ("%r = call @minimum(half 0.0, half -0.0); half %r", "half 0.0", "miscompile"),
    ("%r = call @minimumnum(half %x, half %y); half %r", "%r = call @minnum(half %x, half %y); half %r", "correct"),
    ("%r = call @minimum(half %x, half %y); half %r", "%r = call @minnum(half %x, half %y); half %r", "miscompile"),
    # A test of what `canonicalize` gives may leave out the signalling NaNs, but not the quiet ones.
    (CANONICAL_CLASS.format(67), CANONICAL_CLASS.format(66), "correct"),
    (CANONICAL_CLASS.format(67), CANONICAL_CLASS.format(65), "miscompile"),
    ("%r = frem half %x, %y; half %r", "%n = fneg half %y; %r = frem half %x, %n; half %r", "correct"),
    ("%r = fadd half %x, undef; half %r", "half 0xH7E00", "correct"),
]  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize(("source", "target", "verdict"), RULES)
def test_only_what_the_langref_promises_is_a_miscompile(source, target, verdict):
    pair = written(source), written(target)
    judgement = refine(*pair)
    assert judgement.verdict == verdict, judgement.detail
    assert ("rest on reassoc" in judgement.detail) == (verdict == "tested")
    if verdict == "miscompile":
        assert refine(*pair, Effort(samples=1)).verdict == verdict
        assert judgement.counterexample.expect != judgement.counterexample.got
    else:
        assert refine(*pair, INPUTS_ONLY._replace(samples=1024)).verdict != "miscompile"


def test_inputs_alone_show_an_added_nsz():
    pair = written("%r = fneg half %x; half %r"), written("%r = fneg nsz half %x; half %r")
    assert refine(*pair, INPUTS_ONLY).verdict == "miscompile"


def test_copying_an_operation_is_not_blamed_for_copies_that_choose_different_nans():
    def spread(first, second):
        return straight("<2 x half> %x", f"%a = {first.format('%x')}", f"%r = {second.format('%a')}", "<2 x half>")

    root = "call <2 x half> @llvm.sqrt.v2f16(<2 x half> {})"
    splat = "shufflevector <2 x half> {}, <2 x half> poison, <2 x i32> zeroinitializer"
    judgement = refine(spread(root, splat), spread(splat, root))
    assert judgement.verdict == "unknown" and "in two ways" in judgement.detail


def test_a_nan_keeps_its_freedom_and_no_more_in_memory():
    def storing(code):
        return function(f"define void @f(ptr %p) {{\n{code}\nstore half %n, ptr %p\nret void\n}}")

    source = storing("%n = fdiv half 0.0, 0.0")
    verdicts = [refine(source, storing(f"%n = bitcast i16 u0x{bits} to half")).verdict for bits in ("FE00", "7E01")]
    assert [each == "miscompile" for each in verdicts] == [False, True]


@pytest.mark.parametrize(("major", "verdict"), [(17, "correct"), (18, "miscompile")])
def test_older_releases_promise_no_payload(major, verdict):
    assert refine(written(NAN_BITS), written("i16 u0x7E01"), langrefs=langrefs_of(major)).verdict == verdict


@pytest.mark.parametrize(
    ("mode", "classes", "verdict"),
    [("ieee", 96, "correct"), ("ieee", 240, "miscompile"), ("preserve-sign", 240, "correct"),
     ("ieee,positive-zero", 96, "miscompile"), ("preserve-sign,ieee", 96, "correct")],
)  # fmt: skip
def test_a_comparison_follows_the_denormal_mode(mode, classes, verdict):
    attribute = f'"denormal-fp-math"="{mode}"'
    source = written("%r = fcmp oeq half %x, 0.0; i1 %r", attribute)
    target = written(f"%r = call i1 @llvm.is.fpclass.f16(half %x, i32 {classes}); i1 %r", attribute)
    assert refine(source, target).verdict == verdict


@pytest.mark.parametrize(
    ("mode", "result", "verdict"),
    [("ieee", "-0.0", "miscompile"), ("preserve-sign,ieee", "-0.0", "correct"), ("preserve-sign,ieee", "0.0", "miscompile"),
     ("preserve-sign,ieee", "0xH8200", "correct"), ("positive-zero,ieee", "0.0", "correct")],
)  # fmt: skip
def test_a_subnormal_result_may_be_flushed(mode, result, verdict):
    attribute = f'"denormal-fp-math"="{mode}"'
    source = written("%r = fmul half 0xH0400, -0.5; half %r", attribute)
    assert refine(source, written(f"half {result}", attribute)).verdict == verdict
