import csv
import io
import json
import re
import sqlite3

import pytest

import corpus
from tests.support import NARROW_LSHR, run, run_json, wrapper
from triage.finding import spans


def test_list_puts_faults_first_and_fits_80_columns(db):
    assert [each["kind"] for each in run_json("triage", "list", "--db", db)] == [
        "miscompile",
        "miscompile",
        "crash",
        "missed-fold",
    ]
    lines = run("triage", "list", COLUMNS="80", FUZZ_DB=str(db)).stdout.splitlines()
    rows = [line for line in lines if "suspect: " not in line]
    assert len(rows) == 5 and max(map(len, lines)) <= 80


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        (("--kind", "crash"), [3]),
        (("--target", "opt", "--sort", "newest"), [4, 2]),
        (("--search", "FSHL"), [2]),
        (("--search", "%' --"), []),
    ],
)
def test_list_filters_and_sorts(db, options, ids):
    assert [each["id"] for each in run_json("triage", "list", "--db", db, *options)] == ids


def test_show_gives_all_that_a_reader_needs(db):
    finding, shown = run_json("triage", "show", 1, "--db", db), run("triage", "show", 1, "--db", db).stdout
    assert finding["size"] <= 4 and "lshr" in finding["ir"] and finding["lanes"]
    assert all(finding[key] in shown for key in ("title", "input", "expect", "got", "command"))
    assert re.search(rf"lanes? {finding['lanes'][0]}\b.* wrong value", shown)


def test_the_table_goes_by_impact_and_names_the_first_suspect(db):
    before = [each["id"] for each in run_json("triage", "list", "--db", db)]
    impact = json.dumps({"score": 100, "reasons": [], "factors": ["c-reproducer"]})
    with sqlite3.connect(db) as database:
        database.execute("UPDATE findings SET suspects = '[]', impact = json_set(impact, '$.score', 0)")
        database.execute("UPDATE findings SET impact = ?, suspects = ? WHERE id = 4", [impact, '["llvm::foldIt(int)", "other()"]'])  # fmt: skip
    assert [each["id"] for each in run_json("triage", "list", "--db", db)] == before
    heading, first, *_ = run("triage", "list", "--db", db, COLUMNS="300").stdout.splitlines()
    assert (heading.split()[-1], first.split()[0], first.split()[3], first.split()[-1]) == ("suspect", "4", "100", "foldIt")  # fmt: skip
    assert run("triage", "list", "--db", db, COLUMNS="80").stdout.splitlines()[2].strip() == "suspect: foldIt"
    shown = run("triage", "show", 4, "--db", db).stdout
    assert "100: clang shows it on a C program" in shown and "foldIt (a suspect" in shown


@pytest.mark.slow
def test_a_long_listing_is_cut_when_shown_and_folded_in_the_draft(tmp_path):
    case, database = tmp_path / "case.ll", tmp_path / "long.db"
    case.write_text(
        "define <2 x i8> @f(<2 x i8> %n) {\n"
        "  %r = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> splat (i8 -127), <2 x i8> splat (i8 -127), <2 x i8> %n)\n"
        "  ret <2 x i8> %r\n}\n"
    )
    run("fuzz", "check", case, "--llvm", 22, "--target", "wasm32", "--db", database, status=1)
    output = run_json("triage", "show", 1, "--db", database)["output"].strip("\n")
    count, shown = len(output.splitlines()), run("triage", "show", 1, "--db", database).stdout
    assert f"of {count} lines" in shown and len(shown.splitlines()) < count
    run("triage", "export", 1, "--out", tmp_path / "out", "--db", database)
    assert f"<summary>{count} lines</summary>\n\n```asm\n{output}\n```" in (tmp_path / "out/report.md").read_text()


def test_a_finding_like_a_known_report_shows_its_number(db):
    assert run_json("triage", "show", 3, "--db", db)["upstream"] == "llvm/llvm-project#190306"
    assert run_json("triage", "show", 4, "--db", db)["upstream"] == ""


@pytest.mark.slow
def test_repro_says_what_a_build_fixes(db):
    assert {each["outcome"] for each in run_json("triage", "repro", "--all", "--db", db, status=1)} == {"bad"}
    assert "does not reproduce" in run("triage", "repro", 1, "--llvm", 12, "--db", db).stdout
    assert "cannot be judged" in run("triage", "repro", 1, "--llvm", 10, "--db", db, status=3).stdout


@pytest.mark.slow
def test_bisect_is_stored_and_adds_up(db):
    result = run_json(
        "triage", "bisect", 1, "--db", db, *(word for release in (10, 12, 14) for word in ("--llvm", release))
    )
    assert (result["bad"], result["good"], result["unknown"]) == ([14], [12], [10])
    run("triage", "bisect", 1, "--llvm", 22, "--db", db)
    assert "14, 22-" in run("triage", "list", "--db", db).stdout


@pytest.mark.slow
def test_a_release_on_which_the_code_traps_says_nothing_of_a_wrong_value(tmp_path):
    # LLVM 12 cannot pass three lanes on riscv64, whatever the function does.
    (case,) = (path for path in corpus.files("found") if path.stem == "riscv-ctlz-three-lanes")
    run("fuzz", "check", case, "--llvm", 22, "--target", "riscv64", "--db", tmp_path / "f.db", status=1)
    result = run_json("triage", "bisect", 1, "--db", tmp_path / "f.db", "--llvm", 12, "--llvm", 18, "--llvm", 22)
    assert (result["bad"], result["good"], result["unknown"]) == ([22], [18], [12])


def test_bisect_tells_two_builds_of_a_release_apart(db, tmp_path):
    mended = wrapper(tmp_path / "mended", llc='exec $real "${@/+simd128/-simd128}" <$ir')
    builds = run_json("triage", "bisect", 1, "--llvm", 22, "--llvm", mended, "--db", db)["builds"]
    assert [(build["release"], build["outcome"]) for build in builds] == [(22, "bad"), (22, "good")]


@pytest.mark.parametrize(
    ("bad", "good", "text"),
    [
        ([14, 15, 16], [13], "since 14"),
        ([17, 18, 21, 22], [16, 19, 20], "17-18, 21-"),
        ([11, 12], [], "11-"),
        ([11], [12], "11"),
        ([], [12], "none"),
    ],
)
def test_spans(bad, good, text):
    assert spans({"bad": bad, "good": good, "unknown": [10]}) == text


def test_a_duplicate_is_merged_and_taken_out_again(db):
    def listed():
        return {each["id"]: each["hits"] for each in run_json("triage", "list", "--db", db)}

    before = listed()
    run("triage", "mark", 2, "duplicate", "--of", 1, "--db", db)
    assert listed() == {1: before[1] + before[2], 3: before[3], 4: before[4]}
    run("triage", "mark", 1, "duplicate", "--of", 2, "--db", db, status=2)
    run("triage", "mark", 2, "new", "--db", db)
    assert listed() == before


def test_a_note_stays_text(db):
    note = '=HYPERLINK("x"),\n[bold]\x1b[2J\'; DROP TABLE findings; --'
    run("triage", "mark", 1, "reported", "--note", note, "--link", "https://example.org/1", "--db", db)
    run("triage", "mark", 1, "fixed", "--db", db)
    assert run_json("triage", "show", 1, "--db", db)["note"] == note
    shown = run("triage", "show", 1, "--db", db).stdout
    assert "[bold]" in shown and "\x1b" not in shown
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(run("triage", "list", "--csv", "--db", db).stdout))}
    escaped = note.replace("\x1b", r"\x1b")
    assert rows["1"]["note"] == f"'{escaped}" and rows["1"]["flags"].startswith("'-")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("show", 99), "no finding 99"),
        (("show", 10**30), "no finding"),
        (("mark", 1, "done"), "wontfix"),
        (("list", "--kind", "bug"), "crash"),
        (("repro",), "--all"),
    ],
)
def test_a_mistake_gets_a_message(db, words, said):
    assert said in run("triage", *words, "--db", db, status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("command", [("triage", "list"), ("fuzz", "run", "--cases", 1, "--llvm", 22)])
@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("PRAGMA user_version = 99", "newer foldfuzz"),
        ("PRAGMA application_id = 0", "other program"),
        (None, "not a database"),
    ],
)
def test_a_database_that_is_not_ours_is_left_alone(db, command, statement, said):
    if statement:
        sqlite3.connect(db).execute(statement).connection.close()
    else:
        db.write_bytes(NARROW_LSHR.read_bytes())
    before = db.read_bytes()
    assert said in run(*command, "--db", db, status=2).stderr
    assert db.read_bytes() == before


def test_reading_makes_no_database(tmp_path):
    assert "no database" in run("triage", "list", "--db", tmp_path / "typo.db", status=2).stderr
    assert not list(tmp_path.iterdir())
