"""Each file of the corpus does what its header says, on the releases that the tests fetch."""

import shlex

import pytest

import corpus
from fuzz.check import Request, check
from oracles.llvm.releases import toolchain
from oracles.modules.source import source_of
from oracles.targets.x86_64 import X86_64
from tests.support import RELEASES


def verdict_of(path, release, *, with_input=True):
    header = corpus.headers(path)
    flags = tuple(shlex.split(header["flags"])) if "flags" in header else None
    given = header.get("input") if with_input else None
    request = Request(toolchain(str(release)), (header["target"],), flags=flags, given=given)
    (checked,) = check(source_of(path.read_text()), request).results
    return checked.verdict


def newest(folders, line):
    for path in (path for folder in folders for path in corpus.files(folder)):
        if listed := [each for each in RELEASES if str(each) in corpus.headers(path)[line].split()]:
            yield pytest.param(path, listed[-1], id=f"{path.stem}-{listed[-1]}")


@pytest.mark.parametrize(("path", "release"), list(newest(["known-bugs", "found"], "bad")))
def test_a_known_fault_is_caught(path, release):
    verdict, kind = verdict_of(path, release), corpus.headers(path)["kind"]
    lacking = X86_64.obstacle(release, corpus.headers(path).get("flags", "").split())
    if kind == "miscompile" and corpus.headers(path)["target"] == "x86-64" and lacking:
        # Only a CPU that has the features can show it.
        assert verdict.kind == "unknown" and lacking in verdict.detail
    else:
        assert verdict.kind == kind or (verdict.symptom.never_finishes and kind in ("crash", "hang"))


@pytest.mark.parametrize(("path", "release"), list(newest(["known-bugs", "found"], "good")))
def test_a_good_release_is_not_accused(path, release):
    assert verdict_of(path, release).kind not in ("miscompile", "crash", "hang")


def needing_a_machine():
    for path in corpus.files("known-bugs"):
        if {"machine", "target-intrinsics"} & set(corpus.headers(path).get("needs", "").split()):
            yield pytest.param(path, id=path.stem)


@pytest.mark.parametrize("path", list(needing_a_machine()))
def test_a_fault_of_a_machine_is_seen_with_no_input_given(path):
    header = corpus.headers(path)
    assert verdict_of(path, header["bad"].split()[-1], with_input=False).kind == header["kind"]


def needing_memory(line):
    for path in corpus.files("known-bugs"):
        header = corpus.headers(path)
        needs = set(header.get("needs", "").split())
        if needs and needs <= {"memory", "loops"} and header[line]:
            yield pytest.param(path, header[line].split()[-1], id=path.stem)


@pytest.mark.parametrize(("path", "release"), list(needing_memory("bad")))
def test_a_fault_about_memory_or_loops_is_seen_with_no_input_given(path, release):
    assert verdict_of(path, release, with_input=False).kind == "miscompile"


@pytest.mark.parametrize(("path", "release"), list(needing_memory("good")))
def test_and_a_good_release_gets_a_verdict_on_it(path, release):
    assert verdict_of(path, release, with_input=False).kind in ("tested", "correct")


def needing_floats(line):
    for path in corpus.files("known-bugs"):
        header = corpus.headers(path)
        needs = set(header.get("needs", "").split())
        if needs & {"float", "intrinsics"} and "machine" not in needs:
            yield pytest.param(path, header[line].split()[-1], id=path.stem)


@pytest.mark.parametrize(("path", "release"), list(needing_floats("bad")))
def test_a_fault_about_floats_or_intrinsics_is_seen_with_no_input_given(path, release):
    assert verdict_of(path, release, with_input=False).kind == corpus.headers(path)["kind"]


@pytest.mark.parametrize(("path", "release"), list(needing_floats("good")))
def test_and_is_not_seen_on_a_good_release(path, release):
    assert verdict_of(path, release, with_input=False).kind in ("tested", "correct")


def boundaries():
    for path in corpus.files("patterns"):
        header = corpus.headers(path)
        for line, place in (("missed", -1), ("folded", 0)):
            if releases := header.get(line, "").split():
                yield pytest.param(path, int(releases[place]), line, id=f"{path.stem}-{line}")


@pytest.mark.parametrize(("path", "release", "line"), list(boundaries()))
def test_a_fold_is_missed_until_the_release_that_has_it(path, release, line):
    assert release in RELEASES
    assert verdict_of(path, release).kind in (("missed-fold",) if line == "missed" else ("correct", "tested"))
