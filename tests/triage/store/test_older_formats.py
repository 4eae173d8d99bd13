"""What formats 1 to 4 stored as text comes back as the typed data that it was."""

import json

import pytest

from oracles.llvm.crash import read_crash
from oracles.llvm.process import Finished, Limit
from oracles.symptom import Breakdown, Symptom
from reference.refinement.judgement import Aspect, Kind
from triage.store import older_formats


@pytest.mark.parametrize(
    ("status", "log", "limit", "breakdown", "text"),
    [
        (-11, " #3 0x7f00 llvm::Value::getName() const", None, Breakdown.SIGNAL, "SIGSEGV in llvm::Value::getName"),
        (3, "", None, Breakdown.EXIT_STATUS, "exit status 3"),
        (-6, "Assertion `N < 2' failed.", None, Breakdown.ASSERTION, "Assertion `N < 2' failed"),
        (1, "LLVM ERROR: no luck with 17", None, Breakdown.FATAL_ERROR, "no luck with N"),
        (1, "LLVM ERROR: SIGN_EXTEND is not legal", None, Breakdown.FATAL_ERROR, "SIGN_EXTEND is not legal"),
        (-6, "LLVM ERROR: Cannot select: t5: v2i8 = setcc t1", None, Breakdown.CANNOT_SELECT, "Cannot select setcc"),
        (-6, "Bad use\nLLVM ERROR: Broken module found", None, Breakdown.INVALID_IR, "invalid IR"),
        (-6, "", Limit.TIME, Breakdown.NEVER_FINISHES, "does not finish"),
        (-6, "", Limit.MEMORY, Breakdown.NEVER_FINISHES, "does not finish"),
    ],
)
def test_a_crash_is_typed_and_survives_the_database(status, log, limit, breakdown, text):
    verdict = read_crash("llc", Finished(status, b"", log, limit), ())
    assert (verdict.symptom.breakdown, str(verdict.symptom)) == (breakdown, text)
    assert older_formats.symptom_of(verdict.kind, text) == verdict.symptom
    assert Symptom.from_json(json.loads(json.dumps(verdict.symptom.as_json()))) == verdict.symptom


@pytest.mark.parametrize(
    ("kind", "symptom", "text"),
    [
        (Kind.CRASH, Symptom(Breakdown.INVALID_MODULE, "type mismatch"), "invalid module: type mismatch"),
        (Kind.MISCOMPILE, Symptom(aspect=Aspect.UNDEFINED_BEHAVIOUR), "undefined behaviour"),
        (Kind.MISCOMPILE, Symptom(in_call=True), "passing"),
        (Kind.UNKNOWN, Symptom(held_back=True), "held"),
        (Kind.MISSED_FOLD, Symptom(fold="funnel-shift"), "funnel-shift"),
        (Kind.MISSED_FOLD, Symptom(), ""),
    ],
)
def test_other_symptoms_keep_their_stored_text(kind, symptom, text):
    assert (str(symptom), older_formats.symptom_of(kind, text)) == (text, symptom)
