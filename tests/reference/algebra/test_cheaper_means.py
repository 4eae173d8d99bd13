import random

import pytest
import z3

from reference.algebra.extents import any_value_within, extents
from reference.algebra.simulation import every_value, simulate
from reference.algebra.smt import model_of
from reference.algebra.terms import Terms
from reference.refinement.refine import Effort, refine
from tests.support import straight

OPS = ("add", "sub", "mul", "udiv", "urem", "and", "or", "xor", "shl", "lshr", "ashr")
# With no inputs to speak of, the verdict is the solver's.
BY_PROOF = Effort(samples=1, polish=False, proof_first=True)


@pytest.mark.parametrize("seed", range(5))
def test_simulation_and_z3_agree_on_which_values_a_term_can_take(seed):
    source, terms = random.Random(seed), Terms()
    variables = [terms.inputs(3, 1).lanes[0] for _ in range(2)]
    made = list(variables)
    for op in source.sample(OPS, len(OPS)):
        made.append(terms.binary(op, source.choice(made), source.choice(made)))
    trials = simulate(terms, terms.below(made), every_value(terms, variables))
    for term in made:
        goals = {value: terms.binary("eq", term, terms.number(3, value)) for value in range(8)}
        possible = {value for value, goal in goals.items() if model_of(terms, goal, 10**6) is not None}
        assert set(trials[term].tolist()) == possible


def test_a_query_of_few_bits_needs_no_z3(monkeypatch):
    monkeypatch.delattr(z3.Solver, "from_string")
    source, right, wrong = (
        straight("i5 %a", f"%r = {op}", "i5") for op in ("urem i5 %a, 4", "and i5 %a, 3", "and i5 %a, 7")
    )
    assert [refine(source, each, BY_PROOF).verdict for each in (right, wrong)] == ["correct", "miscompile"]


def divided(*lines):
    return straight("i64 %a, i64 %b, i64 %c", *lines, "%p = mul i64 %x, %c", "%r = udiv i64 %p, 1000003", "i64")


def test_wide_arithmetic_that_both_sides_share_does_not_stop_a_proof():
    source = divided("%o = or i64 %a, %b", "%n = and i64 %a, %b", "%x = sub i64 %o, %n")
    assert refine(source, divided("%x = xor i64 %a, %b"), BY_PROOF).verdict == "correct"
    assert refine(source, divided("%x = or i64 %a, %b"), BY_PROOF).verdict == "miscompile"


def test_a_moved_freeze_is_proved_and_a_dropped_one_is_not():
    source = straight("i64 %a, i64 noundef %b", "%p = mul i64 %a, %b", "%r = freeze i64 %p", "i64")
    moved = straight("i64 %a, i64 noundef %b", "%f = freeze i64 %a", "%r = mul i64 %f, %b", "i64")
    dropped = straight("i64 %a, i64 noundef %b", "%r = mul i64 %a, %b", "i64")
    assert [refine(source, each, BY_PROOF).verdict for each in (moved, dropped)] == ["correct", "miscompile"]


def test_two_freezes_of_one_argument_may_differ():
    once = straight("i32 %a", "%x = freeze i32 %a", "%r = sub i32 %x, %x", "i32")
    twice = straight("i32 %a", "%x = freeze i32 %a", "%y = freeze i32 %a", "%r = sub i32 %x, %y", "i32")
    assert refine(twice, once, BY_PROOF).verdict == "correct"
    assert refine(once, twice, BY_PROOF).verdict != "correct"


def random_term(source, terms, made):
    one, other, third = (source.choice(made) for _ in range(3))
    low = source.randrange(5)
    piece = terms.extract(one, low, source.randint(1, 7 - low))
    return source.choice(
        [
            terms.binary(source.choice(OPS), one, other),
            terms.binary(source.choice(OPS), one, terms.number(8, source.choice((0, 1, 3, 5, 64, 253)))),
            terms.ite(terms.binary("ult", one, third), one, other),
            terms.sign_extend(piece, 8),
            terms.concat([piece, terms.number(8 - terms.nodes[piece].width, source.randrange(2))]),
        ]
    )


@pytest.mark.parametrize("seed", range(20))
def test_no_term_takes_a_value_outside_its_extent(seed):
    source, terms = random.Random(seed), Terms()
    variables = [terms.inputs(width, 1).lanes[0] for width in (3, 3, 2)]
    made = [terms.sign_extend(variables[0], 8), terms.concat([variables[1], terms.number(5, 0)])]
    made.append(terms.sign_extend(variables[2], 8))
    for _ in range(60):
        made.append(random_term(source, terms, made))
    nodes = terms.below(made)
    trials, found = simulate(terms, nodes, every_value(terms, variables)), extents(terms, nodes)
    for term in set(made):
        stand_in = any_value_within(terms, 8, found[term])
        parts = terms.below([stand_in])
        possible = simulate(terms, parts, every_value(terms, sorted(terms.variables(stand_in))))[stand_in]
        assert set(trials[term].tolist()) <= set(possible.tolist())


@pytest.mark.parametrize(("narrow", "verdict"), [("i32", "correct"), ("i33", "miscompile")])
def test_a_product_of_narrow_numbers_is_quickly_seen_not_to_overflow(narrow, verdict):
    operands = (f"%x = sext {narrow} %a to i64", f"%y = sext {narrow} %b to i64")
    source, target = (
        straight(f"{narrow} %a, {narrow} %b", *operands, f"%r = {op} i64 %x, %y", "i64") for op in ("mul", "mul nsw")
    )
    assert refine(source, target, BY_PROOF._replace(units=100_000)).verdict == verdict


def test_a_freeze_of_less_poison_is_proved_and_one_of_more_is_not():
    flagged, plain = (
        straight("i32 %a, i32 %b", f"%s = {op} i32 %a, 1", "%p = mul nuw i32 %s, %b", "%r = freeze i32 %p", "i32")
        for op in ("add nsw", "add")
    )
    effort = BY_PROOF._replace(units=100_000)
    assert refine(flagged, plain, effort).verdict == "correct"
    assert refine(plain, flagged, effort).verdict != "correct"


def test_a_fault_is_found_where_each_of_many_lanes_has_to_be_defined():
    wide = "<32 x i32>"
    source, target = (
        straight(f"{wide} %a, i32 %i", f"%s = lshr exact {wide} %a, splat (i32 3)", f"%q = udiv {wide} %a, {divisor}",
                 f"%r = extractelement {wide} %q, i32 %i", "i32")
        for divisor in ("%s", "%a")
    )  # fmt: skip
    assert refine(source, target, BY_PROOF._replace(units=100_000)).verdict == "miscompile"
