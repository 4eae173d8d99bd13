from itertools import islice

import pytest

from fuzz.generate.cases import Recipe, generate
from fuzz.generate.choices import seeded
from fuzz.generate.mutators.table import LAST_ROUND, MUTATORS, Drawn, OfLine
from fuzz.generate.mutators.variants import Case, Drawing, forms, in_turn, mutated, variants_by
from fuzz.generate.patterns import swarm_for
from oracles.compiler.batch import numbered, printed
from oracles.llvm import process
from oracles.targets.target import Tool
from reference.syntax.dialect import LATEST
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module
from tests.support import straight

BY_NAME = {each.change.__name__: each for each in MUTATORS}
LANES = straight("<2 x i8> %a", "%s = shl <2 x i8> %a, splat (i8 3)", "%r = extractelement <2 x i8> %s, i32 1", "i8")
SHIFT = straight("i8 %a", "%s = shl i8 %a, 3", "%r = call i8 @llvm.umin.i8(i8 %s, i8 %a)", "i8")
BOTH = straight("i1 %a, i1 %b", "%r = and i1 %a, %b", "i1")
SUM = straight("float %a", "%r = fadd float %a, 0.0", "float")
CLASS = straight("half %a", "%r = call i1 @llvm.is.fpclass.f16(half %a, i32 3)", "i1")
SIGN = straight("float %a", "%b = bitcast float %a to i32", "%r = and i32 %b, 2147483647", "i32")
SCALED = straight("i32 %a, i32 %b", "%r = call i32 @llvm.smul.fix.sat.i32(i32 %a, i32 %b, i32 2)", "i32")
TOTAL = straight("<4 x float> %a", "%r = call float @llvm.vector.reduce.fadd.v4f32(float 0.0, <4 x float> %a)", "float")


@pytest.fixture(scope="module")
def parents(llvm):
    cases = generate(Recipe(1, 5000, 150, llvm.dialect, ("random",)))
    return [SHIFT, BOTH, SUM, CLASS, SCALED, LANES, *(case.function for case in cases if case.function.size <= 5)][:70]


def is_accepted(llvm, cases):
    text = print_module(numbered([case.function for case in cases]), llvm.dialect)
    return process.run([llvm.opt, "-disable-output"], text.encode()).log == ""


def test_every_mutator_gives_variants_and_llvm_accepts_them_all(llvm, parents):
    variants = []
    for name, mutator in ((name, each) for name, each in BY_NAME.items() if not isinstance(each, Drawn)):
        own = list(islice((x for parent in parents for x in variants_by(mutator, Case("", parent), llvm.dialect)), 100))
        assert own and {case.mutators for case in own} == {(name,)}, name
        variants += own
    assert is_accepted(llvm, variants)


def test_every_mutator_with_a_weight_is_drawn_and_llvm_accepts_what_they_make_together(llvm, parents):
    drawing = Drawing(seeded("drawn"), swarm_for(seeded("swarm"), llvm.dialect, "any"), parents)
    cases = [mutated(Case("", parent), 3, drawing) for parent in parents for _ in range(25)]
    drawn = {name for case in cases for name in case.mutators}
    assert {name for name, each in BY_NAME.items() if each.weight > 2} <= drawn
    assert is_accepted(llvm, cases)


def test_the_line_of_each_variant_reads_back_as_the_instruction_that_it_was_printed_from(llvm, parents):
    """The same line in the output of `opt` is taken for that instruction, unparsed."""
    promising = [x for name in ("call_attribute", "range_metadata") for x in variants_by(BY_NAME[name], Case("", SHIFT), LATEST)]  # fmt: skip
    drawing = Drawing(seeded("lines"), swarm_for(seeded("swarm"), llvm.dialect, "any"), parents)
    cases = [x for case in promising for x in variants_by(BY_NAME["unrelated_opcode"], case, llvm.dialect)]
    cases += [mutated(Case("", parent), 4, drawing) for parent in parents for _ in range(40)]
    given = printed(numbered([case.function for case in cases]), llvm.dialect)
    parsed = {each for function in parse_module(given.text).functions.values() for each in function.instructions()}
    assert len(given.lines) > 1000 and [line for line, each in given.lines.items() if each not in parsed] == []


@pytest.mark.parametrize(
    ("parent", "name", "text"),
    [
        (SHIFT, "toggle_flag", "shl nsw i8"),
        (SHIFT, "call_attribute", "call noundef i8"),
        (LANES, "poison_lane", "<i8 3, i8 poison>"),
        (SHIFT, "off_by_one", "shl i8 %a, 4"),
        (SHIFT, "sibling_opcode", "@llvm.smin.i8"),
        (SHIFT, "extra_use", "call void @use"),
        (SHIFT, "odd_width", "shl i6 %a, 3"),
        (LANES, "odd_width", "extractelement <2 x i3> %s, i32 1"),
        (SHIFT, "scalable_vector", "<vscale x 2 x i8>"),
        (BOTH, "logical_select", "select i1 %b, i1 %a, i1 false"),
        (SUM, "toggle_fast_math", "fadd nsz float"),
        (SUM, "other_sign", "%a, -0.0"),
        (SUM, "nofpclass", "float nofpclass(nzero) %a"),
        (SUM, "other_format", "fadd bfloat"),
        (SIGN, "other_format", "and i16 %b, 32767"),
        (CLASS, "other_classes", "i32 515"),
        (SCALED, "odd_width", "i6 %b, i32 2)"),
        (SCALED, "other_immediate", "i32 31)"),
        (TOTAL, "lane_count", "reduce.fadd.v3f32"),
    ],
)
def test_a_mutator_gives_the_form_that_it_names(parent, name, text):
    variants = [case.function for case in variants_by(BY_NAME[name], Case("", parent), LATEST)]
    assert text in print_module(numbered(variants), LATEST)


def in_all_rounds(function):
    rounds = range(1, LAST_ROUND + 1)
    return {case.function for round_ in rounds for case in in_turn(Case("", function), round_, Tool.OPT, LATEST)}


def test_the_rounds_give_each_change_of_one_line_at_each_type():
    own = forms(Case("", SHIFT), Tool.OPT, LATEST)
    of_lines = [each for each in MUTATORS if isinstance(each, OfLine) and each.opt_round > 0]
    wanted = {case.function for form in own for mutator in of_lines for case in variants_by(mutator, form, LATEST)}
    assert len({form.function.result for form in own}) == 6 and wanted <= in_all_rounds(SHIFT)


def test_the_rounds_give_every_way_to_set_the_flags():
    seed = straight("i8 %a", "%s = shl i8 %a, 3", "%t = add i8 %s, %a", "%r = lshr i8 %t, 1", "i8")
    alike = (each for each in in_all_rounds(seed) if each.size == 3 and each.result == seed.result)
    ways = {tuple((x.op, x.flags) for x in each.instructions()) for each in alike}
    assert len({way for way in ways if [op for op, _ in way] == ["shl", "add", "lshr", "ret"]}) == 4 * 4 * 2
