"""Bulk evaluation must agree with the full judge, which shares only the opcodes' rules with it."""

from collections import Counter

import pytest

from fuzz.generate.cases import Recipe, generate
from fuzz.generate.choices import seeded
from fuzz.generate.mutators.variants import Drawing, mutated
from fuzz.generate.patterns import swarm_for
from reference.ir.data_layout import DataLayout
from reference.refinement.bulk.screen import screen
from reference.refinement.refine import INPUTS_ONLY, refine
from reference.semantics.langref import LangRef
from reference.syntax.dialect import LATEST
from reference.syntax.parser import parse_module
from tests.support import ROOT, straight


def screened(source, target):
    return screen([(source, target)], LangRef(), 128)[0]


@pytest.mark.parametrize("pattern", ["random", "float", "intrinsic", "target-intrinsics"])
def test_it_passes_no_pair_that_fails_alone_and_flags_few_that_pass(pattern):
    drawing = Drawing(seeded(pattern), swarm_for(seeded("swarm"), LATEST, "small"))
    cases = generate(Recipe(1, 0, 200, LATEST, (pattern,), palette="small", sweep=False))
    pairs = [(case.function, mutated(case, 1, drawing, lines_only=True).function) for case in cases]
    seen = Counter()
    for pair, answer in zip(pairs, screen(pairs, LangRef(), 128), strict=True):
        if answer.inputs_passed or answer.suspect:
            seen[bool(answer.suspect), refine(*pair, INPUTS_ONLY, first=answer.suspect).verdict == "miscompile"] += 1
    assert not seen[False, True] and seen[True, False] < seen[True, True] > 10 < seen[False, False]


def test_it_flags_nearly_all_that_alive2_refutes():
    folder = ROOT / "tests" / "data" / "refinement"
    sources, targets = (parse_module((folder / f"{name}.ll").read_text()).functions for name in ("sources", "targets"))
    verdicts = dict(line.split("\t")[:2] for line in (folder / "verdicts.tsv").read_text().splitlines())
    answers = screen([(sources[name], targets[name]) for name in sources], LangRef(), 128)
    seen = Counter((verdicts[name], bool(x.suspect)) for name, x in zip(sources, answers, strict=True) if any(x))
    assert seen["miscompile", True] > 9 * seen["miscompile", False] and seen["correct", False] > 300
    assert seen["correct", True] < 10


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("%r = add <2 x i8> %a, %b", "%r = add nsw <2 x i8> %a, %b"),
        ("%r = add <2 x i8> %a, %b", "%d = udiv <2 x i8> %a, <i8 1, i8 0>  %r = add <2 x i8> %a, %b"),
        ("%r = freeze <2 x i8> %a", "%r = or <2 x i8> %a, zeroinitializer"),
        (
            "call void @use(<2 x i8> %a)  %r = add <2 x i8> %a, %b",
            "call void @use(<2 x i8> %b)  %r = add <2 x i8> %a, %b",
        ),
    ],
)
def test_it_sees_poison_undefined_behaviour_in_any_lane_and_the_arguments_of_calls(source, target):
    source, target = (straight("<2 x i8> %a, <2 x i8> %b", *x.split("  "), "<2 x i8>") for x in (source, target))
    assert screened(source, target).suspect and screened(source, source).inputs_passed == 128


def test_it_follows_the_byte_order():
    source = straight("<2 x i8> %a", "%w = bitcast <2 x i8> %a to i16", "%r = trunc i16 %w to i8", "i8")
    target = straight("<2 x i8> %a", "%r = extractelement <2 x i8> %a, i32 0", "i8")
    big = [each._replace(layout=DataLayout.of("E")) for each in (source, target)]
    little_answer, big_answer = screen([(source, target), tuple(big)], LangRef(), 128)
    assert little_answer.inputs_passed and big_answer.suspect


def test_it_leaves_what_it_cannot_read_and_what_is_never_defined_to_others():
    wide = straight("i128 %a", "%r = add i128 %a, 1", "i128")
    undefined = straight("i8 %a", "%r = udiv i8 %a, 0", "i8")
    assert not any(screened(wide, wide)) and screened(undefined, undefined) == (0, None, True)
