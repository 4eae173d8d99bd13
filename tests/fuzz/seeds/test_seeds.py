import io
import tarfile
from dataclasses import replace

import pytest

import corpus
from fuzz.seeds import library
from fuzz.seeds.added import libraries
from fuzz.seeds.files import SeedFile, Use, read_seeds
from oracles.llvm.releases import toolchain
from oracles.modules.run_lines import RunLine
from tests.support import run, run_json, wrapper

TEST = """; RUN: opt -passes=gvn -S %s
; RUN: opt -passes=asan -S %s
target triple = "x86_64-linux-gnu"
define i8 @plain(i8 %a) {
  %r = add i8 %a, 1
  ret i8 %r
}
define i8 @atomic(ptr %p) {
  %r = atomicrmw add ptr %p, i8 1 seq_cst
  ret i8 %r
}
define void @empty() {
  ret void
}
"""
FSHL = """; RUN: opt -passes=instcombine -S %s
define i8 @rotate(i8 %a) {
  %r = call i8 @llvm.fshl.i8(i8 0, i8 %a, i8 3)
  ret i8 %r
}
"""
SUITE = {
    "Transforms/GVN/plain.ll": TEST,
    "Transforms/InstCombine/fshl.ll": FSHL,
    "CodeGen/AArch64/add.ll": TEST.replace("opt -passes=gvn -S", "llc -mtriple=aarch64"),
    "CodeGen/AMDGPU/foreign.ll": TEST,
    "Transforms/GVN/invalid.ll": "this is not IR",
}


@pytest.fixture(autouse=True)
def own_seeds(tmp_path, monkeypatch):
    monkeypatch.setenv("FOLDFUZZ_SEEDS", str(tmp_path / "added"))


@pytest.fixture
def checkout(tmp_path):
    for name, text in SUITE.items():
        path = tmp_path / "llvm project" / "llvm" / "test" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path / "llvm project"


def tarball(path, files):
    with tarfile.open(path, "w:xz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"llvm-project-19.src/llvm/test/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return path


def test_a_file_gives_seeds_and_counts_the_rest(llvm):
    file = read_seeds("a.ll", TEST + TEST[TEST.index("define") :].replace("@", "@other_"), llvm, as_module=True)
    assert [seed.name for seed in file.seeds] == ["plain"] and file.is_module
    assert file.judged_run_lines() == [RunLine("opt", ("-passes=gvn", "-mtriple=x86_64-linux-gnu"))]
    assert dict(file.left_out) == {Use.REPEATED: 1, Use.UNSUPPORTED: 2, Use.EMPTY: 2}
    assert SeedFile.from_json(file.as_json()) == file
    assert read_seeds("c.ll", "this is not IR", llvm, as_module=True).error.startswith("c.ll:1:1: expected")


@pytest.mark.slow
def test_added_tests_are_listed_fuzzed_without_their_source_and_removed(checkout, tmp_path):
    archive = tarball(tmp_path / "llvm-19.src.tar.xz", SUITE | {"Transforms/../../../escaped.ll": TEST})
    assert run("fuzz", "seeds", "add", archive, "--llvm", 22).stdout == "llvm-19.src: 3 seeds from 3 files\n"
    archive.unlink()
    assert [(each["name"], each["seeds"]) for each in run_json("fuzz", "seeds", "list")] == [("llvm-19.src", 3)]
    (added,) = libraries()
    assert [seed.name for seed in added.read("Transforms/InstCombine/fshl.ll", toolchain("22")).seeds] == ["rotate"]
    run("fuzz", "seeds", "remove", "llvm-19.src")
    assert run_json("fuzz", "seeds", "list") == []
    assert "no seeds are named" in run("fuzz", "seeds", "remove", "../f", status=2).stderr


@pytest.mark.slow
def test_a_source_replaces_only_its_own_seeds_and_a_bad_one_replaces_nothing(tmp_path):
    for name in ("one", "two"):
        (tmp_path / name / "tests").mkdir(parents=True)
        (tmp_path / name / "tests" / "a.ll").write_text(FSHL)
    run("fuzz", "seeds", "add", *(tmp_path / name / "tests" for name in ("one", "two", "one")), "--llvm", 22)
    (tmp_path / "one" / "tests" / "a.ll").write_text("notes")
    assert "no function of" in run("fuzz", "seeds", "add", tmp_path / "one" / "tests", "--llvm", 22, status=2).stderr
    assert sorted((each["name"], each["seeds"]) for each in run_json("fuzz", "seeds", "list")) == [
        ("tests", 1),
        ("tests-2", 1),
    ]


def test_sources_that_cannot_be_read_get_a_message(tmp_path):
    cut = tarball(tmp_path / "cut.tar.xz", SUITE)
    cut.write_bytes(cut.read_bytes()[:200])
    for source, message in (
        ([cut], "not a whole tarball"),
        ([tarball(tmp_path / "other.tar.xz", {"notes.txt": ""})], "has no llvm/test"),
        ([tmp_path / "missing"], "does not exist"),
        ([19, "--offline"], "offline"),
    ):
        assert message in run("fuzz", "seeds", "add", *source, "--llvm", 22, status=2).stderr


def test_a_builds_checkout_is_found_and_read_again_only_where_it_changed(checkout, tmp_path, llvm, monkeypatch):
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "CMakeCache.txt").write_text(f"LLVM_SOURCE_DIR:STATIC={checkout}/llvm\r\n")
    build = replace(llvm, opt=str(tmp_path / "build" / "bin" / "opt"))
    monkeypatch.setattr(library, "cache_folder", lambda: tmp_path / "cache")
    first = library.of_checkout(library.checkout_of(build))
    assert set(first.files) == set(SUITE) - {"CodeGen/AMDGPU/foreign.ll"} and not library.checkout_of(llvm)
    for path in first.files:
        first.read(path, llvm)
    (checkout / "llvm" / "test" / "Transforms" / "GVN" / "plain.ll").write_text(FSHL)
    again = library.of_checkout(library.checkout_of(build))
    assert [path for path in again.files if not again.cached(path)] == ["Transforms/GVN/plain.ll"]


@pytest.mark.slow
def test_a_variant_of_a_passing_test_is_found_and_its_finding_says_where_it_came_from(checkout, tmp_path):
    options = ("--pattern", "mutate", "--target", "opt", "--seed", 1, "--jobs", 1, "--db", tmp_path / "f.db")
    llvm = wrapper(tmp_path / "llvm", traced=False)
    summary = run_json("fuzz", "run", "--llvm", llvm, "--corpus", checkout, "--cases", 1500, *options)
    found = [each for each in run_json("triage", "list", "--db", tmp_path / "f.db") if "fshl" in each["ir"]]
    assert found[0]["origin"]["seed"] == "Transforms/InstCombine/fshl.ll:@rotate" and found[0]["origin"]["mutators"]
    assert sum(each["findings"] for each in summary["sources"]) == summary["new_findings"]
    assert {each["name"] for each in summary["mutators"] if each["findings"]} >= set(found[0]["origin"]["mutators"])
    assert not (tmp_path / "added").exists()


def test_the_built_in_faults_of_a_release_are_seeds_only_if_a_baseline_lacks_them(llvm):
    name = "corpus/known-bugs/wasm-narrow-lshr.ll"
    good = corpus.headers(corpus.ROOT.parent / name)["good"].split()[0]
    assert name not in library.built_in([llvm], None).files and name not in library.built_in([llvm], llvm).files
    assert name in library.built_in([llvm], replace(llvm, version=f"{good}.0.0")).files
