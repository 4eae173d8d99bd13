"""The reducer, against oracles that only look at the IR."""

from oracles.failure import Failure
from oracles.verdict import Verdict
from reference.ir.types import integer
from reference.ir.validate import is_valid
from reference.ir.values import UNDEF, Const
from reference.refinement.judgement import Kind
from reference.syntax.dialect import LATEST
from tests.support import function, straight
from triage.reduce import steps
from triage.reduce.reducer import Reducer
from triage.reduce.types import ordinary_types, plainer_types
from triage.reduce.weight import has_undef

EVERYTHING = (
    steps.less_code,
    steps.fewer_flags_and_attributes,
    ordinary_types,
    plainer_types,
    steps.plainer_operations,
    steps.free_operands,
    steps.plainer_constants,
)
BIG = function("""
define <8 x i32> @f(<8 x i32> %a, <8 x i32> noundef %b, i1 %c, i64 %unused) {
entry:
  %x = add nsw <8 x i32> %a, <i32 1, i32 2, i32 3, i32 4, i32 undef, i32 6, i32 7, i32 8>
  br i1 %c, label %more, label %done
more:
  %y = ashr exact <8 x i32> %x, %b
  call void @use(<8 x i32> %y)
  %z = mul nuw <8 x i32> %y, %y
  br label %done
done:
  %r = phi <8 x i32> [ %x, %entry ], [ %z, %more ]
  ret <8 x i32> %r
}""")


def reduced(source, fails, seconds=60):
    asked = []

    def oracle(candidates, _):
        for candidate in candidates:
            assert is_valid(candidate) and candidate not in asked
            asked.append(candidate)
            if fails(candidate):
                return Failure(None, candidate, Verdict(Kind.CRASH))
        return None

    return Reducer(oracle, LATEST, seconds).reduce(Failure(None, source, Verdict(Kind.CRASH)), EVERYTHING).function


def test_all_that_plays_no_part_goes():
    result = reduced(BIG, lambda f: any(each.op == "ashr" for each in f.instructions()))
    shift, _ = result.instructions()
    assert (shift.op, shift.flags, shift.type, len(result.params)) == ("ashr", (), integer(8), 2)


def test_what_the_fault_needs_stays():
    def fails(f):
        return any(
            each.flags == ("exact",) and each.type.lanes >= 4 and each.type.bits >= 16 for each in f.instructions()
        )

    shift, _ = reduced(BIG, fails).instructions()
    assert (shift.flags, shift.type) == (("exact",), integer(16, 4))


def test_undef_stays_only_where_it_is_needed():
    assert not has_undef(reduced(BIG, lambda f: any(each.op == "add" for each in f.instructions())))
    needy = reduced(BIG, lambda f: any(UNDEF in each.lanes for each in f.constants()) and f.size > 0)
    assert has_undef(needy) and needy.size == 1


def test_a_constant_becomes_the_plainest_that_fails():
    source = straight("i32 %a", "%r = xor i32 %a, 123456", "i32")
    result = reduced(
        source, lambda f: f.size == 1 and any(each.lanes != (0,) and each.type.bits == 32 for each in f.constants())
    )
    assert list(result.constants()) == [Const(integer(32), (1,))]


def test_out_of_time_it_gives_what_it_has():
    assert reduced(BIG, lambda _: True, seconds=0) == BIG


def test_a_long_chain_is_reduced_with_few_questions():
    lanes = [
        f"%q{n} = getelementptr i32, ptr %p, i64 {n}\n%x{n} = load i32, ptr %q{n}\n"
        f"%y{n} = {'udiv' if n in (7, 22) else 'add'} i32 %x{n}, %a\nstore i32 %y{n}, ptr %q{n}\n"
        for n in range(32)
    ]
    source = function(f"define void @f(ptr %p, i32 %a) {{\n{''.join(lanes)}ret void\n}}")
    asked = []

    def fails(f):
        asked.append(f)
        return sum(each.op == "udiv" for each in f.instructions()) == 2

    assert reduced(source, fails).size <= 4 and len(asked) < source.size * 2


def test_an_odd_type_stays_only_where_it_is_needed():
    def is_a_shift(f):
        return any(each.op == "ashr" for each in f.instructions())

    source = straight("<3 x i5> %a, <3 x i5> %b", "%r = ashr <3 x i5> %a, %b", "<3 x i5>")
    assert reduced(source, is_a_shift).result == integer(8)
    assert reduced(source, lambda f: is_a_shift(f) and f.result.lanes == 3).result == integer(8, 3)
