"""Sums under `reassoc` are compared where every order is exact, and nowhere else."""

import pytest

from reference.algebra.formats import BFLOAT, HALF, SINGLE
from reference.algebra.ieee import bits_of
from reference.ir.values import Const, Input
from reference.refinement.bulk.screen import NOT_SCREENED, screen
from reference.refinement.refine import INPUTS_ONLY, refine
from reference.refinement.samples import Samples
from reference.semantics.langref import LangRef
from tests.support import function


def scalar(body, type_="float"):
    lines = body.replace("; ", "\n")
    return function(f"define T @f(T %x, T %y, T %z) {{\n{lines}\nret T %r\n}}".replace("T", type_))


def open_bits(body, format_, *numbers):
    source = scalar(body, format_.name)
    given = Input(tuple(Const(source.result, (bits_of(format_, number),)) for number in numbers))
    return int(Samples.of([given]).run(source, LangRef()).result.bits.free_bits[0, 0])


SUM = "%a = fadd reassoc T %x, %y; %r = fadd reassoc T %a, %z"
PRODUCT = "%a = fsub reassoc T %x, %y; %r = fmul reassoc T %a, %z"
THROUGH_MEMORY = (
    "%p = alloca T; %a = fadd reassoc T %x, %y; store T %a, ptr %p; %b = load T, ptr %p; %r = fadd reassoc T %b, %z"
)


@pytest.mark.parametrize(
    ("body", "format_", "numbers", "is_open"),
    [
        (SUM, SINGLE, (1, 2, -4), False),
        (SUM, SINGLE, (0.5, 0.25, 1000), False),
        (SUM, SINGLE, (0.1, 1, 1), True),
        (SUM, SINGLE, (2.0**24, -(2.0**24), 1), True),
        (SUM, SINGLE, (float("inf"), 1, 1), True),
        (SUM, HALF, (100, 100, 101), False),
        (SUM, BFLOAT, (100, 100, 101), True),
        (PRODUCT, HALF, (11, 10, 9), False),
        (PRODUCT, HALF, (101, 100, 99), True),
        ("%a = fmul reassoc T %x, %y; %r = fmul reassoc T %a, %z", HALF, (0, 300, 300), True),
        ("%a = fdiv T %x, %y; %r = fmul reassoc T %a, %z", SINGLE, (3, 3, 1), True),
        (THROUGH_MEMORY, HALF, (3, -2, 1), False),
        (THROUGH_MEMORY, HALF, (500, -500, 0.25), True),
    ],
)
def test_a_sum_is_open_unless_every_order_is_exact(body, format_, numbers, is_open):
    assert open_bits(body, format_, *numbers) == (2 * format_.sign_bit - 1 if is_open else 0)


def test_the_sign_of_a_zero_sum_is_open():
    assert open_bits(SUM, SINGLE, 1, 2, -3) == SINGLE.sign_bit


@pytest.mark.parametrize("type_", ["half", "bfloat", "float", "double"])
@pytest.mark.parametrize(
    ("source", "target", "verdict"),
    [
        (SUM, "%a = fadd T %z, %y; %r = fadd T %a, %x", "tested"),
        (SUM, "%a = fadd reassoc T %z, %y; %r = fsub reassoc T %a, %x", "miscompile"),
        (PRODUCT, "%a = fmul T %x, %z; %b = fmul T %y, %z; %r = fsub T %a, %b", "tested"),
        (PRODUCT, "%a = fmul T %x, %z; %r = fsub T %a, %y", "miscompile"),
    ],
)
def test_drawn_inputs_tell_another_order_from_another_sum(type_, source, target, verdict):
    assert refine(scalar(source, type_), scalar(target, type_), INPUTS_ONLY).verdict == verdict


def test_a_wrong_target_shows_its_value_even_if_its_own_flags_leave_that_open():
    target = scalar("%a = fadd reassoc T %x, 0x3FB99999A0000000; %r = fadd reassoc T %a, %z")
    assert "undef" not in refine(scalar(SUM), target, INPUTS_ONLY).counterexample.got


def test_bulk_evaluation_leaves_such_a_sum_to_the_full_judge():
    assert screen([(scalar(SUM), scalar("%r = fadd T %x, %y"))], LangRef(), 32) == [NOT_SCREENED]


LOOP = """define half @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi half [ FIRST, %entry ], [ %more, %loop ]
  %q = getelementptr half, ptr %p, i64 %i
  %x = load half, ptr %q
  %more = fadd reassoc half %sum, %x
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = fadd reassoc half %more, LAST
  ret half %r
}"""


@pytest.mark.parametrize(("last", "verdict"), [("3.0", "tested"), ("2.0", "miscompile")])
def test_a_loop_may_add_its_start_last_but_not_lose_it(last, verdict):
    source = function(LOOP.replace("FIRST", "3.0").replace("LAST", "0.0"))
    target = function(LOOP.replace("FIRST", "0.0").replace("LAST", last))
    assert refine(source, target, INPUTS_ONLY).verdict == verdict
