import csv
import io
import json
import re
import sqlite3
import subprocess

import pytest

import corpus
from tests.support import BIN, NARROW_LSHR, on_seeing, run, run_json, wrapper


def test_every_format_has_one_order_and_the_table_fits_without_losing_a_word(db):
    listed = run_json("triage", "list", "--db", db)
    assert [each["impact"]["score"] for each in listed] == sorted((x["impact"]["score"] for x in listed), reverse=True)
    ids = [str(each["id"]) for each in listed]
    assert [row["id"] for row in csv.DictReader(io.StringIO(run("triage", "list", "--csv", "--db", db).stdout))] == ids
    with sqlite3.connect(db) as database:
        database.execute("UPDATE findings SET title = title || ? WHERE id = 3", [" and more" * 20 + " until the end"])
    for width in (80, 160):
        table = run("triage", "list", COLUMNS=str(width), FUZZ_DB=str(db)).stdout
        assert re.findall(r"^ ?(\d+)  ", table, re.MULTILINE) == ids and max(map(len, table.splitlines())) <= width
        assert "the end" in " ".join(table.split()) and "suspect: unrollVectorShift" in table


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


def test_the_table_names_the_first_suspect_and_says_why_a_row_is_ranked_lower(db):
    impact = json.dumps({"score": 999, "reasons": [], "factors": ["c-reproducer"], "caveats": ["undef"]})
    with sqlite3.connect(db) as database:
        database.execute("UPDATE findings SET impact = ?, suspects = ? WHERE id = 4", [impact, '["llvm::foldIt(int)", "other()"]'])  # fmt: skip
    heading, first, *_ = run("triage", "list", "--db", db, COLUMNS="400").stdout.splitlines()
    assert (heading.split()[-1], first.split()[0], first.split()[-1]) == ("suspect", "4", "foldIt")
    assert "[ranked lower: undef]" in first
    shown = run("triage", "show", 4, "--db", db).stdout
    assert "5: clang shows it on a C program" in shown and "foldIt (a suspect" in shown and "moving away" in shown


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
    assert f"of {count} lines" in shown and "\n".join(f"  {x}" for x in output.splitlines()[-20:]) not in shown
    run("triage", "export", 1, "--out", tmp_path / "out", "--db", database)
    assert f"<summary>{count} lines</summary>\n\n```asm\n{output}\n```" in (tmp_path / "out/report.md").read_text()


def test_a_finding_is_unreported_until_the_corpus_or_the_user_says_otherwise(db):
    def unreported():
        return {each["id"] for each in run_json("triage", "list", "--unreported", "--db", db)}

    assert run_json("triage", "show", 3, "--db", db)["upstream"] == "llvm/llvm-project#190306"
    table = run("triage", "list", "--db", db).stdout
    assert "reported upstream as #190306" in table and "known" not in table.replace("unknown", "")
    before = unreported()
    assert {1, 4} <= before and 3 not in before
    run("triage", "mark", 1, "wontfix", "--db", db)
    assert unreported() == before - {1}


@pytest.mark.slow
def test_what_an_older_release_lacks_is_not_called_fixed_and_is_stored(db):
    with sqlite3.connect(db) as database:
        database.execute("UPDATE findings SET other_releases = '{}'")
    assert "--llvm=16 --llvm=17" in run("triage", "list", "--since", 17, "--db", db).stderr
    said = run("triage", "repro", "--all", "--llvm", 12, "--db", db, status=1).stdout
    assert "Fixed" not in said and re.search(r"^Newer than LLVM 12\S+: 1\b", said, re.MULTILINE)
    assert run_json("triage", "show", 1, "--db", db)["releases"] == "22- (10-11, 13-21 unknown)"
    assert "not tried 10, 11 and 13 to 21" in run("triage", "show", 1, "--db", db).stdout


@pytest.mark.slow
def test_bisect_all_tells_what_came_in_with_a_release(db):
    results = run_json("triage", "bisect", "--all", "--llvm", 11, "--llvm", 12, "--db", db)
    came_in = [each["id"] for each in results if (each["good"], each["bad"]) == ([11], [12])]
    assert [each["id"] for each in results] == [1, 2, 3, 4]
    with sqlite3.connect(db) as database:
        database.execute("""UPDATE findings SET other_releases = iif(id = 1, '{"13.0.1": "bad"}', '{}')""")
    assert [(x["id"], x["since"]) for x in run_json("triage", "list", "--since", 13, "--db", db)] == [(1, 13)]
    assert sorted(each["id"] for each in run_json("triage", "list", "--since", 12, "--db", db)) == came_in


@pytest.mark.slow
def test_git_bisect_takes_a_finding_to_its_commit(db, tmp_path):
    def git(*words):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
        return subprocess.run(
            ["git", *identity, *map(str, words)], cwd=tree, check=True, capture_output=True, text=True
        )

    tree = tmp_path / "tree"
    tree.mkdir()
    git("init")
    right, unable = 'exec $real "${@/+simd128/-simd128}" <$ir', on_seeing("lshr", "kill -SEGV $$")
    for number, llc in enumerate((right, right, unable, right, "", "", unable, "")):
        wrapper(tree / "build", llc=llc)
        git("add", ".")
        git("commit", "--allow-empty", "-m", f"commit {number}")
    git("bisect", "start", "HEAD", "HEAD~7")
    said = git("bisect", "run", BIN / "triage", "repro", 1, "--llvm", "build", "--git-bisect", "--db", db).stdout
    assert re.search(r"is the first bad commit\n(.*\n)*? +commit 4\n", said)
    assert run_json("triage", "show", 1, "--db", db)["bisection"] is None
    run("triage", "repro", 99, "--git-bisect", "--db", db, status=128)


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
    assert run_json("triage", "show", 1, "--db", db)["bisection"]["bad"] == [14, 22]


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
