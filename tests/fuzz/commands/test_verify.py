import pytest

import reference
from tests.support import run, run_json


def pair(source, target, params="i32 %a, i32 %b"):
    bodies = (("src", source), ("tgt", target))
    return "".join(f"define i32 @{name}({params}) {{\n{body}\nret i32 %r\n}}\n" for name, body in bodies)


DOUBLING = pair("%r = add i32 %a, %a", "%r = shl i32 %a, 1")
SIGN = pair("%c = icmp slt i32 %a, 0\n%r = zext i1 %c to i32", "%r = lshr i32 %a, 31")
MASKED = pair(
    "%n = and i32 %b, 31\n%r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %n)",
    "%r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %b)",
)
LANE = pair(
    "%w = add <4 x i32> %v, %v\n%r = extractelement <4 x i32> %w, i32 3",
    "%x = extractelement <4 x i32> %v, i32 3\n%r = add i32 %x, %x",
    "<4 x i32> %v",
)


@pytest.mark.parametrize(
    ("text", "width", "verdict", "said"),
    [
        (DOUBLING, 1, "miscompile", "at i1: "),
        (SIGN, 64, "correct", "correct at i64"),
        (SIGN, 5, "correct", "correct at i5"),
        (MASKED, 8, "correct", "correct at i8"),
        (MASKED, 7, "miscompile", "correct as written, miscompile at i7"),
        (pair("%r = mul i32 %a, 32", "%r = shl i32 %a, 5"), 16, "correct", "correct at i16"),
        (pair("%r = mul i32 %a, 512", "%r = shl i32 %a, 9"), 8, "correct", "512 does not fit"),
        (LANE, 2, "correct", "correct at i2"),
    ],
    ids=["i1", "wider sign", "odd sign", "mask", "odd mask", "number as written", "too large", "lane index"],
)
def test_a_pair_is_checked_at_other_widths(text, width, verdict, said):
    ((_, judgement),) = reference.verify(reference.parse(text), widths=[width])
    assert judgement.verdict == verdict and said in judgement.detail


def test_a_miscompile_at_another_width_has_its_input():
    (result,) = run_json("fuzz", "verify", "-", "--widths", "8,7", given=MASKED, status=1)
    assert result["input"].startswith("i7 ")


def test_the_solver_limit_decides_whether_a_proof_ends():
    text = pair("%x = and i32 %a, %b\n%y = or i32 %a, %b\n%r = add i32 %x, %y", "%r = add i32 %a, %b")
    assert "gave up" in run("fuzz", "verify", "-", "--solver-limit", 1e-6, given=text, status=3).stdout
    assert "correct" in run("fuzz", "verify", "-", "--solver-limit", 1e6, given=text).stdout


@pytest.mark.slow
@pytest.mark.parametrize("option", ["--widths=0", "--widths=8,x", "--solver-limit=0", "--solver-limit=nan"])
def test_a_wrong_value_gets_a_message(option):
    assert option.partition("=")[0] in run("fuzz", "verify", "-", option, given=DOUBLING, status=2).stderr
