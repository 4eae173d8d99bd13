"""One row for one cause, in both directions."""

from dataclasses import replace

import pytest
from triage.group.signature import key, main_type

import corpus
from oracles.failure import Failure
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup
from oracles.symptom import Symptom
from oracles.verdict import Verdict
from reference.ir.types import integer
from reference.refinement.judgement import Aspect, Kind
from tests.support import function, spoiling_input, straight, wrapper
from triage.finding import Build, Status
from triage.investigate import investigate
from triage.store import findings, known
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
            return outcome, [each.hits for each in findings.select(database, findings.Query(order="id"))]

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
        assert [each.hits for each in findings.select(database, findings.Query())] == [2]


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
        assert (1 in [each.id for each in known.known(database, [build])]) == (status == "fixed")
        with transaction(database):
            stored, is_new = findings.add(database, replace(old, id=0, status=Status.NEW, note=""), build)
    assert (stored.id, stored.status, stored.note, is_new) == (1, status, "kept", status == "new")


def test_a_better_case_takes_a_rows_place_only_if_it_is_shown_to_be_the_same_fault(db, llvm):
    with opened(db) as database, transaction(database):
        old = findings.get(database, 1)
        smaller = replace(old, id=0, size=0, ir="another case")
        assert findings.add(database, smaller, Build.of(llvm))[0].ir == old.ir
        assert findings.add(database, smaller, Build.of(llvm), is_same_fault=True)[0].ir == "another case"


def test_a_finding_is_named_for_its_values_and_not_for_an_index():
    assert main_type(straight("<2 x i1> %a", "%r = extractelement <2 x i1> %a, i8 0", "i1")) == integer(1, 2)
    scaled = "%r = call <3 x i1> @llvm.sdiv.fix.v3i1(<3 x i1> %a, <3 x i1> %a, i32 0)"
    assert main_type(straight("<3 x i1> %a", scaled, "<3 x i1>")) == integer(1, 3)


def test_two_faults_that_show_in_a_calls_argument_keep_their_own_keys(llvm):
    setup, verdict = correctness_setup(llvm, "opt"), Verdict(Kind.MISCOMPILE, symptom=Symptom(aspect=Aspect.CALL))
    first, second = (straight("i8 %a", f"%r = {op} i8 %a, 3", "i8") for op in ("shl", "mul"))
    assert key(Failure(setup, first, verdict), generic=False) != key(Failure(setup, second, verdict), generic=False)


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
    assert first.key == second.key and "on the stack" in first.key


def rows_of(tmp_path, *sightings):
    """Each is investigated with nothing known, as when two workers meet one fault at once."""
    with opened(tmp_path / "findings.db", create=True) as database, transaction(database):
        for setup, source in sightings:
            outcome = investigate(Failure(setup, source, Verdict(Kind.MISCOMPILE)))
            assert outcome.finding, outcome.reason
            known.record(database, outcome, Build.of(setup.toolchain))
        return [each.hits for each in findings.select(database, findings.Query(order="id"))]


@pytest.mark.slow
def test_big_endian_machines_share_the_row_of_a_mask_that_is_misread_on_the_stack(tmp_path):
    def choosing(target, type_):
        source = straight(
            f"{type_} %a, {type_} %b, <16 x i1> %m", f"%r = select <16 x i1> %m, {type_} %a, {type_} %b", type_
        )
        return correctness_setup(toolchain("22"), target), source

    assert rows_of(tmp_path, choosing("s390x", "<16 x float>"), choosing("aarch64-be", "<16 x i32>")) == [2]


@pytest.mark.slow
def test_the_spare_bits_of_one_lane_are_one_row_whatever_reads_them(tmp_path):
    shifted = straight("<1 x i2> %a", "%r = shl <1 x i2> <i2 1>, %a", "<1 x i2>")
    divided = straight("<1 x i1> %a", "%r = udiv <1 x i1> <i1 true>, %a", "<1 x i1>")
    x86, wasm = (correctness_setup(toolchain("22"), each) for each in ("x86-64", "wasm32"))
    assert rows_of(tmp_path, (x86, shifted), (wasm, divided)) == [2]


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
def test_a_crash_is_known_by_a_file_that_needs_other_flags():
    setup = correctness_setup(toolchain("22"), "opt", ("-passes=vector-combine",))
    lines = ("%x = zext <2 x i1> splat (i1 true) to <2 x i8>", "%r = lshr <2 x i8> %x, zeroinitializer")
    finding = investigate(Failure(setup, straight("", *lines, "<2 x i8>"), Verdict(Kind.CRASH))).finding
    assert finding.known_as == "found/shrink-type-shift-by-zero.ll"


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
    assert "shuffle" in finding.known_as
