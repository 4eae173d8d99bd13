import random

import pytest
import z3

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
