import csv

import pytest

import reference
from reference.ir.data_layout import DataLayout
from reference.refinement.refine import INPUTS_ONLY, Effort, refine
from tests.support import ROOT, function, straight

DATA = ROOT / "tests" / "data" / "refinement"


@pytest.mark.slow
def test_verdicts_are_those_of_alive2():
    sources, targets = (reference.parse((DATA / name).read_text()) for name in ("sources.ll", "targets.ll"))
    with (DATA / "verdicts.tsv").open() as file:
        expected = {row[0]: row[1] for row in csv.reader(file, delimiter="\t")}
    ours = {each.function: each.judgement.verdict for each in reference.verify(sources, targets)}
    differing = {name: verdict for name, verdict in ours.items() if verdict != expected[name]}
    assert len(ours) == 600 and len(differing) <= 6 and set(differing.values()) <= {"unknown", "tested"}


@pytest.mark.parametrize(
    ("source", "target", "aspect"),
    [
        ("%r = add nsw i8 %a, %b", "%r = add i8 %a, %b", None),
        ("%r = add i8 %a, %b", "%r = add nsw i8 %a, %b", "poison"),
        ("%r = udiv i8 0, %b", "%r = and i8 0, 0", None),
        ("%r = and i8 %b, 0", "%r = udiv i8 0, %b", "undefined behaviour"),
        ("%r = freeze i8 %a", "%r = or i8 %a, 0", "poison"),
        ("%r = or i8 %a, 0", "%r = freeze i8 %a", None),
        ("%r = and i8 undef, 1", "%r = and i8 1, 1", None),
        ("%r = and i8 undef, 1", "%r = and i8 2, 2", "value"),
    ],
)
def test_a_target_may_be_more_defined_but_never_less(source, target, aspect):
    judgement = refine(*(straight("i8 %a, i8 %b", line, "i8") for line in (source, target)))
    assert judgement.verdict == ("miscompile" if aspect else "correct")
    assert aspect is None or judgement.counterexample.aspect == aspect


def test_z3_finds_the_one_input_that_sampling_cannot():
    rare = straight("i64 %a", "%m = mul i64 %a, 3", "%r = icmp eq i64 %m, 370370367037035", "i1")
    judgement = refine(rare, straight("i64 %a", "%r = icmp ne i64 %a, %a", "i1"))
    assert judgement.counterexample.arguments == "i64 123456789012345"


@pytest.mark.parametrize(
    ("wanted", "lanes"), [("splat (i64 370370367037035)", (0, 1)), ("<i64 poison, i64 370370367037035>", (1,))]
)
def test_z3_finds_it_whether_or_not_the_lanes_do_the_same(wanted, lanes):
    rare = straight(
        "<2 x i64> %a", "%m = mul <2 x i64> %a, splat (i64 3)", f"%r = icmp eq <2 x i64> %m, {wanted}", "<2 x i1>"
    )
    failing = refine(rare, straight("<2 x i64> %a", "%r = icmp ne <2 x i64> %a, %a", "<2 x i1>")).counterexample
    assert "123456789012345" in failing.arguments and set(failing.lanes) <= set(lanes)


@pytest.mark.parametrize(("read", "verdict"), [("%from", "tested"), ("%loaded", "tested"), ("%to", "miscompile")])
def test_initializes_forbids_only_reads_through_its_own_pointer(read, verdict):
    lines = ("%loaded = load ptr, ptr %from", f"%r = load i8, ptr {read}", "store i8 1, ptr %to", "i8")
    pair = (straight(f"ptr %from, ptr {attribute} %to", *lines) for attribute in ("", "initializes((0, 1))"))
    assert refine(*pair).verdict == verdict


@pytest.mark.parametrize(("covered", "verdict"), [(2, "correct"), (3, "miscompile")])
def test_initializes_makes_undef_of_what_is_not_written(covered, verdict):
    lines = ("store i16 1, ptr %to", "%r = add i8 1, 1", "i8")
    pair = (straight(f"ptr {attribute} %to", *lines) for attribute in ("", f"initializes((0, {covered}))"))
    assert refine(*pair).verdict == verdict


def test_a_quantified_question_over_an_increment_is_answered():
    module = reference.parse("""
    define i128 @src() {
      %a = add nsw i64 undef, 1
      %b = add nsw i64 undef, 1
      %x = sext i64 %a to i128
      %y = sext i64 %b to i128
      %r = call i128 @llvm.umin.i128(i128 %x, i128 %y)
      ret i128 %r
    }
    define i128 @tgt() {
      %m = call i64 @llvm.umin.i64(i64 undef, i64 undef)
      %r = sext i64 %m to i128
      ret i128 %r
    }""")
    assert refine(module.functions["src"], module.functions["tgt"]).verdict == "correct"


def counted_sum(term):
    return function(f"""define i8 @f(i8 %n) {{
    entry:
      br label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %j, %loop ]
      %s = phi i8 [ 0, %entry ], [ %t, %loop ]
      %k = {term}
      %t = add i8 %s, %k
      %j = add i8 %i, 1
      %c = icmp ult i8 %j, %n
      br i1 %c, label %loop, label %out
    out:
      ret i8 %t
    }}""")


def test_a_bounded_proof_keeps_concrete_inputs_running():
    source, effort = counted_sum("or i8 %i, 0"), Effort(64, 100_000, proof_first=True)
    assert refine(source, counted_sum("and i8 %i, 7"), effort).verdict == "miscompile"
    detail = refine(source, counted_sum("xor i8 %i, 0"), effort).detail
    assert "4 trips" in detail and "inputs" in detail and "not undef" in detail


@pytest.mark.parametrize(
    ("source", "target", "verdict"),
    [("add i8 %a, %a", "shl i8 %a, 1", "tested"), ("add i8 %a, %a", "shl i8 %a, 2", "miscompile"),
     ("udiv i8 %a, 0", "shl i8 %a, 2", "unknown")],
)  # fmt: skip
def test_inputs_alone_need_no_solver(monkeypatch, source, target, verdict):
    monkeypatch.delattr("reference.refinement.proof.solve")
    assert (
        refine(*(straight("i8 %a", f"%r = {each}", "i8") for each in (source, target)), INPUTS_ONLY).verdict == verdict
    )


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("and i8 undef, 1", "and i8 undef, 3"),
        ("freeze i8 undef", "or i8 undef, 0"),
        ("add i8 undef, 1", "add nuw i8 undef, 1"),
    ],
)
def test_a_fault_that_needs_undef_shows_two_different_results(source, target):
    found = refine(*(straight("", f"%r = {each}", "i8") for each in (source, target))).counterexample
    assert found.expect != found.got


@pytest.mark.parametrize(("layout", "lowest"), [("e", 0), ("E", 3)])
def test_a_bitcast_follows_the_byte_order(layout, lowest):
    source = straight(
        "i32 %a", "%v = bitcast i32 %a to <4 x i8>", f"%r = extractelement <4 x i8> %v, i32 {lowest}", "i8"
    )
    target = straight("i32 %a", "%r = trunc i32 %a to i8", "i8")
    assert refine(source._replace(layout=DataLayout.of(layout)), target).verdict == "correct"
