"""Real faults of LLVM 22, and the code that they are laid to."""

from dataclasses import replace

import pytest

import corpus
from oracles.failure import Failure
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK
from reference.syntax.parser import parse_module
from tests.support import NARROW_LSHR, straight
from triage.group.known import Known
from triage.group.repeats import recognise
from triage.investigate import investigate

BITCAST = corpus.ROOT / "found" / "llc-constant-bitcast.ll"


def failing(setup, function):
    verdict = examine_one(setup, function, QUICK)
    assert verdict.is_fault
    return Failure(setup, function, verdict)


@pytest.mark.slow
def test_the_function_whose_absence_cures_a_fault_names_it_and_gathers_its_other_forms(unstripped):
    setup = correctness_setup(unstripped, "wasm32")
    saturating = straight(
        "<2 x i8> %a, <2 x i8> %b", "%r = call <2 x i8> @llvm.ushl.sat.v2i8(<2 x i8> %a, <2 x i8> %b)", "<2 x i8>"
    )
    outcome = investigate(failing(setup, saturating))
    assert "unrollVectorShift" in outcome.finding.suspects[0] and outcome.finding.cure_is_enough

    # The same function gets a plain shift wrong, though the reproducer does not match that.
    known = Known.of(replace(outcome.finding, id=7), outcome.reproducers)
    shifted, other = (failing(setup, parse_module(each.read_text()).functions["f"]) for each in (NARROW_LSHR, BITCAST))
    assert recognise([other], [known], not_in_baseline=False) == [None]
    assert [investigate(each, [known]).repeat for each in (shifted, other)] == [7, None]


def test_a_crash_has_its_top_frames_and_its_report(unstripped):
    path = corpus.ROOT / "found" / "shrink-type-shift-by-zero.ll"
    setup = correctness_setup(unstripped, "opt", tuple(corpus.headers(path)["flags"].split()))
    outcome = investigate(failing(setup, parse_module(path.read_text()).functions["f"]))
    assert any("VectorCombine::" in each for each in outcome.finding.suspects[:2]) and outcome.finding.frames
    assert (outcome.finding.match.file, outcome.finding.upstream[-7:]) == (f"found/{path.name}", "#225272")


@pytest.mark.slow
def test_an_ill_typed_neighbour_does_not_lose_the_finding(unstripped):
    even_lanes = straight(
        "<16 x i8> %a",
        "%pair = call { <8 x i8>, <8 x i8> } @llvm.vector.deinterleave2.v16i8(<16 x i8> %a)",
        "%r = extractvalue { <8 x i8>, <8 x i8> } %pair, 0",
        "<8 x i8>",
    )
    outcome = investigate(failing(correctness_setup(unstripped, "aarch64-be"), even_lanes))
    assert "performUzpCombine" in outcome.finding.suspects[0]
