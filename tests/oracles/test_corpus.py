"""Each file of the corpus does what its header says, on the releases that the tests fetch."""

import shlex
from collections import defaultdict

import pytest

import corpus
from fuzz.check import check
from fuzz.check_plan import Request, plan_for
from fuzz.commands.options import targets_for
from oracles.compiler.portability import respelled
from oracles.constant_folder import cross_checked
from oracles.llvm.releases import toolchain
from oracles.modules.examine import examine_module
from oracles.modules.source import source_of
from oracles.registry import examine
from oracles.setup import THOROUGH
from reference.ir.edit import without_unchecked
from reference.syntax.parser import parse_input
from tests.support import RELEASES

PATIENT = THOROUGH._replace(effort=THOROUGH.effort._replace(polish=False))
# One test waits as long as `fuzz check` does before it calls a tool hung. The others need not.
SHORT = PATIENT._replace(timeout=0.5)


def request_for(path, llvm):
    header = corpus.headers(path)
    flags = tuple(shlex.split(header["flags"])) if "flags" in header else None
    return Request(llvm, targets_for([header["target"]], flags), flags)


def checked(path, release, *, with_input=True):
    """The verdict of `fuzz check`."""
    header = corpus.headers(path)
    given = header.get("input") if with_input else None
    request = request_for(path, toolchain(str(release)))._replace(given=given)
    (result,) = check(source_of(path.read_text(), request.toolchain), request).results
    return result.verdict


def verdicts_in_batches(paths, release, options):
    """By path. The files that have the same flags share the tool's process."""
    llvm, groups, verdicts = toolchain(str(release)), defaultdict(dict), {}
    for path in paths:
        source = source_of(path.read_text(), llvm)
        setup = plan_for(source, request_for(path, llvm)).plain[0]
        if function := source.module.functions.get("f"):
            groups[setup][path] = respelled(without_unchecked(function), llvm.dialect)
        else:
            verdicts[path] = examine_module(setup, source.text, options.timeout)
    for setup, functions in groups.items():
        inputs = {
            function.blocks: parse_input(corpus.headers(path)["input"], function)
            for path, function in functions.items()
            if "input" in corpus.headers(path)
        }
        given = options._replace(hint=lambda function, inputs=inputs: inputs.get(function.blocks))
        found = examine(setup, list(functions.values()), given)
        for (path, function), verdict in zip(functions.items(), found, strict=True):
            verdicts[path] = cross_checked(setup, function, verdict)
    return verdicts


def batches(line):
    """The files by their target, and by the newest release on this line of their header."""
    groups = defaultdict(list)
    for path in (*corpus.files("known-bugs"), *corpus.files("found")):
        header = corpus.headers(path)
        if listed := [each for each in RELEASES if str(each) in header[line].split()]:
            groups[header["target"], listed[-1]].append(path)
    for (target, release), paths in sorted(groups.items()):
        marks = () if release == RELEASES[-1] else pytest.mark.slow
        yield pytest.param(paths, release, id=f"{target}-{release}", marks=marks)


@pytest.mark.slow
@pytest.mark.parametrize(("paths", "release"), list(batches("bad")))
def test_the_known_faults_are_caught(paths, release):
    def is_caught(path, verdict):
        kind = corpus.headers(path)["kind"]
        loops = verdict.symptom.never_finishes and kind in ("crash", "hang")
        return verdict.kind == kind or loops

    verdicts = verdicts_in_batches(paths, release, SHORT)
    # A fault that needs its module, or `opt`'s output on a back end, shows only in a whole check.
    again = {path: checked(path, release) for path, verdict in verdicts.items() if not is_caught(path, verdict)}
    assert {path.name: verdict.detail for path, verdict in again.items() if not is_caught(path, verdict)} == {}


@pytest.mark.parametrize(("paths", "release"), list(batches("good")))
def test_a_good_release_passes(paths, release):
    verdicts = verdicts_in_batches(paths, release, PATIENT)
    others = {path: verdict for path, verdict in verdicts.items() if not verdict.passed}
    assert {x.name: f"{y.kind}: {y.detail}" for x, y in others.items()} == {}


@pytest.mark.slow
def test_a_hang_outlasts_the_whole_wait():
    assert checked(corpus.ROOT / "found" / "slp-sext-of-phis-hangs.ll", 22).symptom.never_finishes


def needing(wanted, line):
    for path in corpus.files("known-bugs"):
        header = corpus.headers(path)
        if wanted(set(header.get("needs", "").split())) and header[line]:
            yield pytest.param(path, header[line].split()[-1], id=path.stem)


def a_machine(needs):
    return needs & {"machine", "target-intrinsics"}


def memory_or_floats(needs):
    is_about_floats = needs & {"float", "intrinsics"} and "machine" not in needs
    return is_about_floats or (needs and needs <= {"memory", "loops"})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "release"), list(needing(lambda needs: a_machine(needs) or memory_or_floats(needs), "bad"))
)
def test_a_fault_beyond_integer_vectors_is_seen_with_no_input_given(path, release):
    assert checked(path, release, with_input=False).kind == corpus.headers(path)["kind"]


@pytest.mark.slow
@pytest.mark.parametrize(("path", "release"), list(needing(memory_or_floats, "good")))
def test_and_a_good_release_gets_a_verdict_on_it(path, release):
    assert checked(path, release, with_input=False).passed


def boundaries():
    for path in corpus.files("patterns"):
        header = corpus.headers(path)
        for line, place in (("missed", -1), ("folded", 0)):
            if releases := header.get(line, "").split():
                yield pytest.param(path, int(releases[place]), line, id=f"{path.stem}-{line}")


@pytest.mark.slow
@pytest.mark.parametrize(("path", "release", "line"), list(boundaries()))
def test_a_fold_is_missed_until_the_release_that_has_it(path, release, line):
    assert release in RELEASES
    assert checked(path, release).kind in (("missed-fold",) if line == "missed" else ("correct", "tested"))
