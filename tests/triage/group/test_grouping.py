"""One row for one cause, in both directions."""

from dataclasses import replace

import pytest

import corpus
from oracles.differential.judge import judge_all
from oracles.failure import Failure
from oracles.llvm.fetch import fetch
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK
from oracles.symptom import Symptom
from oracles.verdict import Verdict
from reference.ir.types import integer
from reference.refinement.judgement import Aspect, Kind
from tests.support import function, run, run_json, spoiling_input, straight, wrapper
from triage.describe.row import finding_of
from triage.finding import Build, Status
from triage.follow_up import follow_up
from triage.group.known import Known, with_cause
from triage.group.repeats import recognise
from triage.impact import Factor
from triage.investigate import investigate
from triage.oddness import main_type
from triage.store import findings, known, listing
from triage.store.database import opened, transaction

V4, V8 = "<4 x i32>", "<8 x i16>"


@pytest.fixture(scope="module")
def setup(tmp_path_factory):
    rules = (f"s/ashr {V4}/lshr {V4}/", f"s/ashr {V8}/lshr {V8}/", f"s/sub {V4}/add {V4}/")
    llvm = toolchain(str(wrapper(tmp_path_factory.mktemp("llvm"), llc=spoiling_input(*rules), traced=False)))
    return correctness_setup(llvm, "aarch64")


@pytest.fixture
def sighting(setup, tmp_path):
    with opened(tmp_path / "findings.db", create=True) as database:

        def see(type_, *lines, with_known=True):
            source = straight(f"{type_} %a, {type_} %b", *(line.replace("T", type_) for line in lines), type_)
            outcome = investigate(
                Failure(setup, source, Verdict(Kind.MISCOMPILE)), known.known(database, []) if with_known else ()
            )
            with transaction(database):
                known.record(database, outcome, Build.of(setup.toolchain))
            return outcome, [each.hits for each in listing.select(database, listing.Query(order="id"))]

        yield see


@pytest.mark.slow
def test_one_fault_in_different_code_is_one_row(sighting):
    sighting(V4, "%x = xor T %a, %b", "%r = ashr T %x, splat (i32 3)")
    outcome, hits = sighting(V4, "%x = ashr T %a, %b", "%r = or T %x, %b")
    assert outcome.repeat == 1 and hits == [2]
    outcome, hits = sighting(V4, "%x = ashr T %a, splat (i32 9)", "%r = mul T %x, %b", with_known=False)
    assert outcome.finding and hits == [3]


@pytest.mark.slow
def test_one_fault_that_is_reduced_under_two_passes_at_once_is_one_row(tmp_path):
    llvm = toolchain(str(wrapper(tmp_path / "llvm", opt=spoiling_input("s/= ashr /= lshr /"))))
    source = straight("i8 %a, i8 %b", "%r = ashr i8 %a, %b", "i8")
    with opened(tmp_path / "findings.db", create=True) as database, transaction(database):
        for name in ("instcombine", "vector-combine"):
            setup = correctness_setup(llvm, "opt", (f"-passes={name}",))
            known.record(database, investigate(Failure(setup, source, Verdict(Kind.MISCOMPILE))), Build.of(llvm))
        assert [each.hits for each in listing.select(database, listing.Query())] == [2]


@pytest.mark.slow
def test_another_opcode_or_type_is_another_row(sighting):
    sighting(V4, "%r = ashr T %a, %b")
    sighting(V8, "%r = ashr T %a, %b")
    assert sighting(V4, "%r = sub T %a, %b")[1] == [1, 1, 1]


@pytest.mark.slow
def test_a_new_fault_is_not_hidden_by_a_known_one_beside_it(sighting):
    sighting(V4, "%r = ashr T %a, %b")
    outcome, hits = sighting(V4, "%x = lshr T %a, splat (i32 1)", "%y = ashr T %x, splat (i32 1)", "%r = sub T %y, %b")
    assert " sub " in outcome.finding.ir and hits == [1, 1]


@pytest.mark.parametrize(
    ("version", "digest", "is_release", "status"),
    [
        ("21.1.0", "other", False, "fixed"),
        ("", "", False, "fixed"),
        ("", "other", True, "fixed"),
        ("", "other", False, "new"),
        ("23.0.0git", "other", False, "new"),
    ],
)
def test_a_fixed_finding_that_returns_on_a_later_build_is_new(db, version, digest, is_release, status):
    with opened(db) as database:
        old = findings.mark(database, 1, Status.FIXED, None, "kept", None)
        build = Build(version or old.llvm, digest or old.build, is_release)
        assert known.known(database, [build])[0].is_back == (status == "new")
        with transaction(database):
            stored, is_new = findings.add(database, replace(old, id=0, status=Status.NEW, note=""), build, row=1)
    assert (stored.id, stored.status, stored.note, is_new) == (1, status, "kept", status == "new")


def test_only_a_more_ordinary_case_takes_the_place_of_one_that_nobody_has_acted_on(db, llvm):
    with opened(db) as database:
        old = findings.get(database, 1)
        odd = replace(old, cause="odd", ir="odd", impact=old.impact._replace(factors=frozenset({Factor.WRONG_VALUE})))

        def offer(found, row):
            with transaction(database):
                return findings.add(database, replace(found, id=0), Build.of(llvm), row=row)[0]

        first, second = (offer(replace(odd, cause=name, ir=name), None).id for name in ("first", "second"))
        assert offer(replace(odd, size=0), first).ir == "first"
        assert offer(old, first).ir == old.ir
        findings.mark(database, second, Status.NEW, None, "I have read it", None)
        assert offer(old, second).ir == "second"


def test_a_finding_is_named_for_its_values_and_not_for_an_index():
    assert main_type(straight("<2 x i1> %a", "%r = extractelement <2 x i1> %a, i8 0", "i1")) == integer(1, 2)
    scaled = "%r = call <3 x i1> @llvm.sdiv.fix.v3i1(<3 x i1> %a, <3 x i1> %a, i32 0)"
    assert main_type(straight("<3 x i1> %a", scaled, "<3 x i1>")) == integer(1, 3)


def test_two_faults_that_show_in_a_calls_argument_keep_their_own_keys(llvm):
    setup, verdict = correctness_setup(llvm, "opt"), Verdict(Kind.MISCOMPILE, symptom=Symptom(aspect=Aspect.CALL))
    first, second = (straight("i8 %a", f"%r = {op} i8 %a, 3", "i8") for op in ("shl", "mul"))
    assert len({finding_of(Failure(setup, each, verdict), "").cause for each in (first, second)}) == 2


@pytest.mark.slow
def test_a_mask_that_is_misread_on_the_stack_is_one_row_whatever_uses_it():
    setup = correctness_setup(toolchain("22"), "s390x")
    sources = (
        straight(
            "<8 x i64> %a, <8 x i64> %b, <8 x i1> %m",
            "%r = select <8 x i1> %m, <8 x i64> %a, <8 x i64> %b",
            "<8 x i64>",
        ),
        straight(
            "<16 x i64> %a, <16 x i1> %m",
            "%x = zext <16 x i1> %m to <16 x i64>",
            "%r = icmp eq <16 x i64> %a, %x",
            "<16 x i1>",
        ),
    )
    first, second = (investigate(Failure(setup, each, Verdict(Kind.MISCOMPILE))).finding for each in sources)
    assert first.cause == second.cause and "a call that passes <8 x i1> after other arguments" in first.title


def rows_of(tmp_path, *sightings):
    with opened(tmp_path / "findings.db", create=True) as database, transaction(database):
        for setup, source in sightings:
            outcome = investigate(Failure(setup, source, Verdict(Kind.MISCOMPILE)), known.known(database, []))
            assert not outcome.reason
            known.record(database, outcome, Build.of(setup.toolchain))
        return [each.hits for each in listing.select(database, listing.Query(order="id"))]


@pytest.mark.slow
def test_big_endian_machines_share_the_row_of_a_mask_that_is_misread_on_the_stack(tmp_path):
    def choosing(target, type_):
        source = straight(
            f"{type_} %a, {type_} %b, <16 x i1> %m", f"%r = select <16 x i1> %m, {type_} %a, {type_} %b", type_
        )
        return correctness_setup(toolchain("22"), target), source

    assert rows_of(tmp_path, choosing("s390x", "<16 x float>"), choosing("aarch64-be", "<16 x i32>")) == [2]


@pytest.mark.slow
def test_a_fold_that_keeps_flags_is_one_row_and_its_neighbour_in_the_same_function_another(tmp_path):
    setup = correctness_setup(toolchain(str(fetch("llvm-tools", 18, ""))), "opt")

    def truncating(*lines):
        return setup, straight("double %a, float %b, i1 %c", *lines, "%r = fptrunc double %x to float", "float")

    poison, zero = truncating("%x = fneg ninf double %a"), truncating("%x = fsub nsz double 0.0, %a")
    other = truncating("%w = fpext float %b to double", "%x = select ninf i1 %c, double %a, double %w")
    assert rows_of(tmp_path, poison, other, zero) == [2, 1]


@pytest.mark.slow
def test_two_builds_that_get_the_same_operation_wrong_in_their_own_ways_have_a_row_each(tmp_path):
    def wrong_for(amount):
        spoiled = wrapper(tmp_path / str(amount), opt=spoiling_input(f"s/ashr (i8 %[a-z0-9]+, {amount})/lshr \\1/"), traced=False)  # fmt: skip
        return correctness_setup(toolchain(str(spoiled)), "opt"), straight("i8 %a", f"%r = ashr i8 %a, {amount}", "i8")

    three, five = wrong_for(3), wrong_for(5)
    assert rows_of(tmp_path, three, five, three) == [2, 1]


@pytest.mark.slow
def test_one_stray_write_is_one_row_whichever_signal_it_brings(tmp_path):
    setup = correctness_setup(toolchain("22"), "opt", ("-passes=vector-combine",))

    def extracting(index, *uses, result="i8"):
        lines = (f"%x = extractelement <2 x i8> %a, i16 {index}", "%y = extractelement <2 x i8> %a, i16 0")
        return setup, straight("<2 x i8> %a", *lines, *uses, result)

    far, near = (extracting(index, "%r = add i8 %x, %y") for index in (-1, 15))
    compared = extracting(-1, "%c = icmp ne i8 %x, 0", "%d = icmp ne i8 %y, 0", "%r = and i1 %c, %d", result="i1")
    assert rows_of(tmp_path, far, near, compared) == [2, 1]


@pytest.mark.slow
def test_a_fault_in_passing_a_type_does_not_absorb_another_at_that_type(tmp_path):
    llvm = wrapper(tmp_path / "llvm", llc=spoiling_input("s/= sub /= add /"), traced=False)
    (tmp_path / "sub.ll").write_text(
        "define <12 x i6> @f(<12 x i6> %a, <12 x i6> %b) {\n%r = sub <12 x i6> %a, %b\nret <12 x i6> %r\n}"
    )
    for file in (corpus.ROOT / "found" / "passing-12-x-i6.ll", tmp_path / "sub.ll"):
        run("fuzz", "check", file, "--llvm", llvm, "--target", "aarch64", "--db", tmp_path / "f.db", status=1)
    found = run_json("triage", "list", "--sort", "id", "--db", tmp_path / "f.db")
    assert ["= sub " in each["ir"] for each in found] == [False, True]


@pytest.mark.slow
def test_a_crash_is_known_by_a_file_that_needs_other_flags():
    setup = correctness_setup(toolchain("22"), "opt", ("-passes=vector-combine",))
    lines = ("%x = zext <2 x i1> splat (i1 true) to <2 x i8>", "%r = lshr <2 x i8> %x, zeroinitializer")
    finding = investigate(Failure(setup, straight("", *lines, "<2 x i8>"), Verdict(Kind.CRASH))).finding
    assert finding.match.file == "found/shrink-type-shift-by-zero.ll"


@pytest.mark.slow
def test_a_crash_is_known_by_a_file_that_names_another_pass():
    path = corpus.ROOT / "known-bugs" / "opt-wasm-dot-constant-expr-lane.ll"
    failure = Failure(correctness_setup(toolchain("22"), "opt"), function(path.read_text()), Verdict(Kind.CRASH))
    assert "instsimplify" in corpus.headers(path)["flags"]
    assert investigate(failure).finding.upstream == corpus.headers(path)["upstream"]


@pytest.mark.slow
def test_a_file_that_also_fails_by_a_commoner_fault_does_not_lend_it_its_report():
    setup = correctness_setup(toolchain("17"), "opt")
    line = "%r = shufflevector <2 x i8> %a, <2 x i8> undef, <2 x i32> <i32 0, i32 2>"
    finding = investigate(Failure(setup, straight("<2 x i8> %a", line, "<2 x i8>"), Verdict(Kind.MISCOMPILE))).finding
    assert "shuffle" in finding.match.file


@pytest.mark.slow
def test_a_gap_in_the_shared_legalizer_is_one_row_that_names_each_back_end(tmp_path):
    def dividing(target, op):
        line = f"%r = call <2 x i8> @llvm.{op}.fix.v2i8(<2 x i8> %a, <2 x i8> %b, i32 0)"
        return correctness_setup(toolchain("22"), target), straight("<2 x i8> %a, <2 x i8> %b", line, "<2 x i8>")

    assert rows_of(tmp_path, dividing("wasm32", "udiv"), dividing("x86-64", "udiv")) == [2]
    with opened(tmp_path / "findings.db") as database:
        assert "x86-64" in follow_up(findings.get(database, 1)).finding.also_on


@pytest.mark.slow
def test_two_back_ends_that_give_one_message_for_their_own_cases_have_a_row_each(tmp_path):
    gives_up = "echo 'LLVM ERROR: no rule for this' >&2; kill -ABRT $$"
    rules = (
        f'case "$*" in *{target}*) grep -q "ashr i{bits} " $ir && {{ {gives_up}; }};; esac'
        for target, bits in (("wasm32", 32), ("aarch64", 64))
    )
    llvm = toolchain(str(wrapper(tmp_path / "llvm", llc="\n".join((*rules, '$real "$@" <$ir')), traced=False)))

    def shifting(target, type_):
        return correctness_setup(llvm, target), straight(f"{type_} %a, {type_} %b", f"%r = ashr {type_} %a, %b", type_)

    assert rows_of(tmp_path, shifting("wasm32", "i32"), shifting("aarch64", "i64")) == [1, 1]


@pytest.mark.slow
def test_a_fault_of_an_abi_is_one_row_for_each_level_whatever_is_computed():
    def failure(level, first, second):
        text = f"""
            declare {{ i32, i32, <2 x i32> }} @g()
            define i32 @f() {{
              %all = call {{ i32, i32, <2 x i32> }} @g()
              %a = extractvalue {{ i32, i32, <2 x i32> }} %all, 0
              %x = {first} i32 0, %a
              %b = extractvalue {{ i32, i32, <2 x i32> }} %all, 1
              %r = {second} i32 %x, %b
              ret i32 %r
            }}""".replace(", <2 x i32>", "" if level == "-O0" else ", <2 x i32>")
        flags = ("-mtriple=wasm32-unknown-unknown", "-mattr=+simd128", "-target-abi=experimental-mv", level)
        setup = correctness_setup(toolchain("22"), "wasm32", flags)
        return judge_all(setup, text, ["f"], thorough=False)["f"].failure

    unoptimized, optimized = failure("-O0", "or", "xor"), failure("-O2", "sub", "xor")
    first, second = (replace(investigate(each).finding, id=id_) for id_, each in ((1, unoptimized), (2, optimized)))
    assert first.cause != second.cause and "a call (experimental-mv)" in first.title
    later = [failure("-O0", "or", "add"), failure("-O2", "sub", "or")]
    assert investigate(later[0]).finding.cause == first.cause
    rows = [Known.of(each, ()) for each in (second, first)]
    assert [each.id for each in recognise(later, rows, not_in_baseline=False)] == [1, 2]


@pytest.mark.slow
def test_a_pass_that_hangs_on_much_gets_three_rows(llvm):
    flags = ("-mtriple=mips64el-linux-gnuabi64", "-mcpu=mips64r5", "-mattr=+msa,+fp64", "-O2")
    setup, rows, repeated = correctness_setup(llvm, "other", flags), [], []
    firsts = [
        ("double", "fptrunc <4 x double> %a to <4 x float>"),
        ("i32", "uitofp <4 x i32> %a to <4 x float>"),
        ("float", "frem <4 x float> %a, %a"),
        ("float", "shufflevector <4 x float> %a, <4 x float> %a, <4 x i32> <i32 0, i32 1, i32 1, i32 0>"),
    ]
    for lane, first in firsts:
        case = straight(f"<4 x {lane}> %a", f"%x = {first}", "%r = fneg <4 x float> %x", "<4 x float>")
        failure = Failure(setup, case, examine_one(setup, case, QUICK))
        finding = finding_of(failure, "")
        assert finding.kind is Kind.HANG
        repeated.append(with_cause(finding, failure, rows))
        rows.append(Known.of(replace(finding, id=len(rows) + 1, builds=[llvm.build]), (case,)))
    assert repeated == [None, None, None, rows[2]]
    for unlike in ({"is_back": True}, {"builds": ()}, {"blamed": "another pass"}, {"not_in_baseline": True}):
        assert with_cause(finding, failure, [rows[0]._replace(**unlike), *rows[1:3]]) is None
