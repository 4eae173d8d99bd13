"""The inputs that are drawn for loops let a vector loop run."""

from reference.ir.argument_uses import uses_of
from reference.ir.types import I32
from reference.ir.values import signed
from reference.refinement.samples import layout_of, sample
from reference.semantics.langref import LangRef
from tests.support import function

TALLY = function("""define i32 @f(ptr %state, ptr noalias %seen, i64 %at, i64 %stride, i64 %n) {
entry:
  %keys = getelementptr i32, ptr %state, i64 %at
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = mul i64 %i, %stride
  %out = getelementptr i8, ptr %state, i64 %place
  store i8 0, ptr %out
  %kp = getelementptr i32, ptr %keys, i64 %i
  %key = load i32, ptr %kp
  %slot = getelementptr i32, ptr %seen, i32 %key
  store i32 1, ptr %slot
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %key
}""")


def test_an_offset_is_told_from_a_stride_and_keys_decide_the_element():
    uses = uses_of(TALLY)
    assert uses.strides & {"at", "stride"} == {"stride"}
    assert uses.elements["state"] == I32


def test_some_defined_inputs_have_two_parts_of_an_object_apart_and_fewer_keys_than_trips():
    samples = sample(TALLY, layout_of(TALLY), 128, with_poison=False)
    outcome = samples.run(TALLY, LangRef())
    ran = ~(outcome.undefined | outcome.cut).possible()[0]
    at, _, trips = (lanes[0, ran].tolist() for lanes in samples.lanes[2:])
    rows = zip(at, trips, outcome.result.bits.data[0, ran].tolist(), strict=True)
    assert sum(abs(signed(offset, 64)) > 8 * count and count >= 8 and key < 4 for offset, count, key in rows) >= 4
