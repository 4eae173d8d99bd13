import pytest

from tests.support import function
from triage.group.loops import constructs_of, sites_like


def loop(*lines, carried="%t"):
    body = "\n".join(lines)
    latch = "tail" if "tail:" in body else "loop"
    return function(f"""
define i32 @f(ptr %p, i32 %a) {{
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %{latch} ]
  %t = phi i32 [ 0, %entry ], [ {carried}, %{latch} ]
  %q = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %q
  %c = icmp eq i32 %x, %t
  {body}
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 20
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %t
}}""")


COUNTING = "%u = add i32 %t, 3"
ANY_OF = loop("%u = select i1 %c, i32 1, i32 %t", carried="%u")
SEARCH = loop(COUNTING, "br i1 %c, label %exit, label %tail", "tail:", carried="%u")


@pytest.mark.parametrize(
    ("source", "names"),
    [
        (loop(COUNTING, carried="%u"), set()),
        (loop("%u = sub i32 %t, %a", carried="%u"), {"induction by sub", "symbolic step"}),
        (loop("%u = add i32 %t, %x", carried="%u"), {"reduction by add"}),
        (loop(carried="%x"), {"recurrence"}),
        (ANY_OF, {"reduction by select"}),
        (SEARCH, {"exit on data"}),
        (
            loop(COUNTING, "br i1 %c, label %s, label %tail", "s:", "store i32 0, ptr %q", "br label %tail", "tail:", carried="%u"),
            {"conditional store"},
        ),
    ],
)  # fmt: skip
def test_a_loops_constructs_are_named(source, names):
    assert constructs_of(source).keys() == names


def test_a_loop_repeats_another_only_with_all_of_its_constructs():
    both = loop("%u = select i1 %c, i32 1, i32 %t", "br i1 %c, label %exit, label %tail", "tail:", carried="%u")
    assert [each.name for each in sites_like(ANY_OF, both)] == ["t"]
    assert sites_like(both, ANY_OF) == sites_like(SEARCH, ANY_OF) == []
    assert sites_like(loop(COUNTING, carried="%u"), both) == []
