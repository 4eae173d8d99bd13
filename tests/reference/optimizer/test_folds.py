import cProfile
import pstats

import pytest

import corpus
import reference
from fuzz.generate.cases import Recipe, generate
from reference.optimizer.driver import FOLDS, apply_fold, optimize
from reference.refinement.refine import Effort, refine
from reference.syntax.dialect import LATEST
from tests.support import function, straight

FOLD = {fold.name: fold for fold in FOLDS}
FUNNEL = (
    "%n = and i8 %m, 7",
    "%w = sub i8 8, %n",
    "%h = shl i8 %a, %n",
    "%l = lshr i8 %b, %w",
    "%r = or i8 %h, %l",
    "i8",
)
COMPARE = (
    "%s = shufflevector <4 x i8> %v, <4 x i8> poison, <2 x i32> <i32 3, i32 3>",
    "%r = icmp ult <2 x i8> %s, <i8 9, i8 9>",
    "<2 x i1>",
)


def example(name):
    return (corpus.ROOT / "patterns" / f"{name}.ll").read_text()


def edited(lines, *changes):
    text = "\n".join(lines)
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text.split("\n")


def test_two_shifts_become_fshl_and_lose_the_mask():
    expected = straight("i8 %a, i8 %b, i8 %m", "%r = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 %m)", "i8")
    assert optimize(straight("i8 %a, i8 %b, i8 %m", *FUNNEL)) == expected


def test_fshr_keeps_the_left_shifted_value_first():
    mirrored = straight("i8 %a, i8 %b, i8 %m", *edited(FUNNEL, ("%a, %n", "%a, %w"), ("%b, %w", "%b, %n")))
    assert optimize(mirrored) == straight(
        "i8 %a, i8 %b, i8 %m", "%r = call i8 @llvm.fshr.i8(i8 %a, i8 %b, i8 %m)", "i8"
    )
    assert refine(mirrored, optimize(mirrored, "fshr-swap")).verdict == "miscompile"


@pytest.mark.parametrize(
    "change",
    [
        ("%m, 7", "%m, 15"),
        ("sub i8 8", "sub i8 7"),
        ("lshr", "ashr"),
        ("= or", "= xor"),
        ("%r =", "call void @use(i8 %h)\n%r ="),
    ],
)
def test_near_misses_of_the_funnel_shift_stay(change):
    assert apply_fold(straight("i8 %a, i8 %b, i8 %m", *edited(FUNNEL, change)), FOLD["funnel-shift"]) is None


def test_a_compare_moves_ahead_of_a_splat_of_another_length():
    compare, shuffle, _ = optimize(straight("<4 x i8> %v", *COMPARE)).instructions()
    assert (compare.op, compare.type.lanes, shuffle.op, shuffle.indices) == ("icmp", 4, "shufflevector", (3, 3))


@pytest.mark.parametrize(
    "change", [("i32 3>", "i32 2>"), ("i8 9>", "i8 8>"), ("%r =", "call void @use(<2 x i8> %s)\n%r =")]
)
def test_near_misses_of_the_splat_compare_stay(change):
    assert apply_fold(straight("<4 x i8> %v", *edited(COMPARE, change)), FOLD["splat-compare"]) is None


@pytest.mark.parametrize(("lane", "value"), [(2, 0x5678), (3, 0x1234)])
def test_a_lane_of_a_recut_splat_is_its_part_of_the_constant(lane, value):
    (returned,) = optimize(
        function(example("extract-bitcast-splat").replace("i32 3\n", f"i32 {lane}\n"))
    ).instructions()
    assert returned.operands[0].lanes == (value,)


@pytest.mark.parametrize(("name", "op"), [("sink-splat-shift", "shufflevector"), ("sink-bitselect", "xor")])
def test_sinking_moves_the_instruction_into_the_loop(name, op):
    source = function(example(name))
    entry, loop, _ = ([each.op for each in block.instructions] for block in optimize(source).blocks)
    assert op in loop and op not in entry
    assert apply_fold(optimize(source), FOLD[name]) is None


@pytest.mark.slow
@pytest.mark.parametrize("name", FOLD)
def test_each_strategy_makes_matches_and_misses_and_each_fold_refines(name):
    cases = [case.function for case in generate(Recipe(7, 0, 150, LATEST, (name,)))]
    folded = [(case, result) for case in cases if (result := apply_fold(case, FOLD[name]))]
    assert 0.15 * len(cases) < len(folded) < 0.9 * len(cases)
    verdicts = [refine(*pair, Effort(64, 100_000)).verdict for pair in folded]
    assert "miscompile" not in verdicts
    assert verdicts.count("correct") + verdicts.count("tested") > 0.8 * len(verdicts)


def test_fold_leaves_other_text_as_it_was():
    untouched = "; a comment\ndefine fp128 @g(fp128 %x) {\n  %y = fadd fp128 %x, %x\n  ret fp128 %y\n}\n"
    text = reference.fold(untouched + example("funnel-shift"))
    assert text.startswith(untouched) and "@llvm.fsh" in text
    assert reference.parse(text).names == reference.parse(untouched + example("funnel-shift")).names


def test_the_work_of_folding_grows_no_faster_than_the_function():
    def calls_to_fold(rotates):
        steps = (
            f"%l{n} = shl i32 %v{n}, 3\n%h{n} = lshr i32 %v{n}, 29\n%v{n + 1} = or i32 %l{n}, %h{n}\n"
            for n in range(rotates)
        )
        text = f"define i32 @f(i32 %v0) {{\n{''.join(steps)}ret i32 %v{rotates}\n}}"
        with cProfile.Profile() as profile:
            folded = reference.fold(text)
        assert folded.count("call i32 @llvm.fshl") == rotates
        return pstats.Stats(profile).total_calls

    reference.fold("")  # The first call imports.
    assert calls_to_fold(400) < 4.5 * calls_to_fold(100)
