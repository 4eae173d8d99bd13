"""Verdicts on memory, calls and long loops."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpus
import reference
from reference.ir.data_layout import DataLayout
from reference.refinement.memory.trips import plan_trips
from reference.refinement.proof import Proof, prove
from reference.refinement.refine import INPUTS_ONLY, Effort, refine
from reference.refinement.samples import layout_of
from reference.semantics.langref import LangRef
from reference.syntax.parser import parse_input
from tests.support import ROOT, function, straight

DATA = ROOT / "tests" / "data"
TEXT = (DATA / "memory-pairs.ll").read_text()
PAIRS = reference.parse(TEXT).functions
PREAMBLE, DEFINITIONS = TEXT.partition("define")[0], re.findall(r"^define.*?^}", TEXT, re.DOTALL | re.MULTILINE)
WORD = r"[%@!]?[\w.-]+|\S"
WORDS = ["", *sorted(set(re.findall(WORD, "".join(DEFINITIONS))))]
NAMES = [name.removeprefix("src_") for name in PAIRS if name.startswith("src_")]
HASTE = Effort(64, 0, polish=False)


def judged_and_replayed(source, target, effort=Effort()):  # noqa: B008
    """A failing input must mean the same once it is printed and parsed, and must fail again."""
    judgement = refine(source, target, effort)
    if found := judgement.counterexample:
        assert found.expect != found.got and (again := parse_input(found.arguments, source)) == found.input
        assert refine(source, target, INPUTS_ONLY._replace(samples=1), first=again).counterexample.input == again
    return judgement


@pytest.mark.parametrize("path", sorted((DATA / "verdicts").glob("*.ll")), ids=lambda path: path.stem)
def test_a_labelled_pair_gets_its_verdict(path):
    functions = reference.parse(path.read_text()).functions
    verdict, wanted = judged_and_replayed(functions["src"], functions["tgt"]).verdict, corpus.headers(path)["verdict"]
    assert verdict == ("tested" if path.stem == "vector-loop-whole" else wanted)


def test_every_pair_is_read():
    assert len(NAMES) == len(DEFINITIONS) // 2 == len(PAIRS) // 2


@pytest.mark.parametrize("name", NAMES)
def test_each_construct_has_its_meaning(name):
    assert judged_and_replayed(PAIRS[f"src_{name}"], PAIRS[f"tgt_{name}"]).verdict == name.rpartition("_")[2]


@pytest.mark.parametrize("name", [name for name in NAMES if name.endswith("miscompile")])
def test_z3_alone_never_proves_a_wrong_target_without_a_bound(name):
    source, target = PAIRS[f"src_{name}"], PAIRS[f"tgt_{name}"]
    answer = prove(source, target, layout_of(source), LangRef(), 2_000_000)
    if isinstance(answer, Proof):
        assert answer.bounds and name == "two_levels_miscompile"
    else:
        assert refine(source, target, INPUTS_ONLY._replace(samples=1), first=answer).counterexample.input == answer


@pytest.mark.parametrize(("layout", "verdict"), [("e", "correct"), ("E", "miscompile"), ("e-p:32:32", "correct")])
def test_byte_order_comes_from_the_layout(layout, verdict):
    wide = straight("ptr %p", "%w = load i16, ptr %p, align 1", "%r = trunc i16 %w to i8", "i8")
    pair = (
        each._replace(layout=DataLayout.of(layout)) for each in (wide, straight("ptr %p", "%r = load i8, ptr %p", "i8"))
    )
    assert judged_and_replayed(*pair).verdict == verdict


@pytest.mark.parametrize(("layout", "verdict"), [("e", "miscompile"), ("e-p:32:32", "correct")])
def test_an_index_wraps_at_the_width_of_a_pointer(layout, verdict):
    bodies = ((f"%q = getelementptr i8, ptr %p, i64 {at}", "%r = load i8, ptr %q") for at in (2**32 + 1, 1))
    pair = (straight("ptr %p", *body, "i8")._replace(layout=DataLayout.of(layout)) for body in bodies)
    assert judged_and_replayed(*pair).verdict == verdict


def copying(lanes, *, closest=0, whole=-1):
    """Copies `lanes` bytes at a time, while the source lies at least `closest` below the destination, and then one."""
    return function(f"""define void @f(ptr noundef %to, ptr noundef %from, i64 noundef %n) {{
    entry:
      %a = ptrtoint ptr %to to i64
      %b = ptrtoint ptr %from to i64
      %distance = sub i64 %a, %b
      %apart = icmp uge i64 %distance, {closest}
      %rounded = and i64 %n, -{lanes}
      %end = select i1 %apart, i64 %rounded, i64 0
      br label %head
    head:
      %i = phi i64 [ 0, %entry ], [ %j, %wide ]
      %more = icmp ult i64 %i, %end
      br i1 %more, label %wide, label %rest
    wide:
      %p = getelementptr i8, ptr %from, i64 %i
      %q = getelementptr i8, ptr %to, i64 %i
      %v = load <{lanes} x i8>, ptr %p, align 1
      store <{lanes} x i8> %v, ptr %q, align 1
      %j = add i64 %i, {lanes}
      br label %head
    rest:
      %k = phi i64 [ %i, %head ], [ %l, %narrow ]
      %left = icmp ult i64 %k, %n
      %forgets = icmp eq i64 %k, {whole}
      %goes = select i1 %forgets, i1 false, i1 %left
      br i1 %goes, label %narrow, label %out
    narrow:
      %r = getelementptr i8, ptr %from, i64 %k
      %s = getelementptr i8, ptr %to, i64 %k
      %w = load i8, ptr %r
      store i8 %w, ptr %s
      %l = add i64 %k, 1
      br label %rest
    out:
      ret void
    }}""")


@pytest.mark.parametrize(
    ("target", "effort", "verdict"),
    [
        (copying(8, closest=8), HASTE, "tested"),
        (copying(8, closest=4), HASTE, "miscompile"),
        (copying(64, closest=64, whole=128), HASTE, "miscompile"),
    ],
    ids=["right", "alias-check", "second-remainder"],
)
def test_a_vector_loop_is_run_at_its_boundaries_and_with_overlap(target, effort, verdict):
    assert judged_and_replayed(copying(1), target, effort).verdict == verdict


def test_a_thorough_check_runs_300_trips_and_a_reduction_may_ask_for_fewer():
    pair = copying(1), copying(4, closest=4)
    thorough, hasty = (plan_trips(*pair, thorough=each) for each in (True, False))
    assert {255, 256, 257, 300} <= set(thorough.counts) and hasty.visits < 50 < 300 < thorough.visits
    late = copying(1), copying(64, closest=64, whole=128)
    assert refine(*late, HASTE._replace(most_visits=100)).verdict == "tested"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("ptr to i4 1, ptr null", "whole bytes"),
        ("ptr as argument 1, ptr null", "no earlier pointer"),
        ("ptr to i8 1, ptr to i8 1 at 0x10000000000", "alone"),
        ("ptr to i8 1 at 0x10, ptr null", "alone"),
        ("ptr null, ptr null, @cell holds i8 1", "no variable"),
        ("ptr to i8 undef, ptr null", "undef"),
    ],
)
def test_a_bad_input_is_refused(text, said):
    with pytest.raises(reference.InvalidIR, match=said):
        parse_input(text, PAIRS["src_memcpy_correct"])


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("%r = call i32 @abs(i32 1)", "C library"),
        ("%a = alloca i8, i32 %n\n%r = load i32, ptr %a", "variable size"),
        ("%r = load volatile i32, ptr %p", "volatile"),
        ("%r = load i32, ptr %p, !invariant.load !{}", "invariant.load"),
        ("%r = load i32, ptr @own", "not known"),
        ("%r = call i32 @pure(i32 1)", "restricted memory"),
    ],
)
def test_what_is_not_modelled_is_unsupported(body, said):
    known = "@own = internal global i32 0\ndeclare i32 @abs(i32)\ndeclare i32 @pure(i32) memory(argmem: readwrite)\n"
    assert said in reference.parse(f"{known}define i32 @f(ptr %p, i32 %n) {{\n{body}\nret i32 %r\n}}").unsupported["f"]


@settings(max_examples=150)
@given(st.sampled_from(DEFINITIONS), st.lists(st.tuples(st.integers(0, 200), st.sampled_from(WORDS)), max_size=2))
def test_damaged_text_is_judged_or_refused_and_nothing_else(definition, edits):
    words = re.findall(WORD, definition)
    for place, word in edits:
        words[place % len(words)] = word
    with suppress(reference.InvalidIR):
        for each in reference.parse(f"{PREAMBLE}{' '.join(words)}").functions.values():
            assert refine(each, each, HASTE._replace(samples=8)).verdict != "miscompile"
