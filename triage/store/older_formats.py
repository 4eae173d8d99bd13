"""The step to format 5, which turns what formats 1 to 4 kept as text into data. Nothing else reads such text."""

import json
import re
import sqlite3
from dataclasses import replace

import corpus
from oracles.machines.base import TIMEOUT
from oracles.symptom import BREAKDOWNS, HELD_BACK_TEXT, IN_CALL_TEXT, Breakdown, Symptom
from reference.refinement.judgement import Aspect, Kind
from triage.case import Case
from triage.describe.weighing import impact_of
from triage.finding import Stage
from triage.group.cause import cause_of, shape_of
from triage.history import Presence
from triage.impact import Factor
from triage.locate.spectra import bare_name
from triage.store import findings
from triage.store.database import Database

# Each of these may be followed by the top frame of the stack.
_SIGNAL = re.compile(r"SIG[A-Z0-9]+( in .*)?")
_EXIT_STATUS = re.compile(r"exit status -?\d+( in .*)?")
_OTHER_RELEASES = re.compile(r"(right|wrong) with LLVM ((?:\d[\w.-]*(?:, )?)+)")
# These took a run of LLVM, so they are kept.
_MEASURED = {Factor.C_REPRODUCER, Factor.DEFAULT_PIPELINE, Factor.REGRESSION}


def convert(database: Database) -> None:
    """Every id, case, mark and note stays as it is."""
    for row in database.execute("SELECT * FROM findings").fetchall():
        _convert_finding(database, row)
    for number, text in database.execute("SELECT id, suspect FROM pending").fetchall():
        record = json.loads(text)
        kind, _, rest = record.pop("bucket").partition("|")
        label, _, not_in_baseline = rest.rpartition("|")
        record["cluster"] = [kind, label, not_in_baseline == "True", record.pop("named")]
        if crash := record.get("crash"):
            crash["symptom"] = symptom_of(Kind(kind), crash["symptom"]).as_json()
        database.execute("UPDATE pending SET suspect = ? WHERE id = ?", [json.dumps(record), number])


def _convert_finding(database: Database, row: sqlite3.Row) -> None:
    detail, got = row["detail"], row["got"]
    symptom = replace(
        symptom_of(Kind(row["kind"]), row["symptom"]),
        escaped_verifier=detail.startswith("opt emits invalid IR"),
        endless=got is not None and got.startswith(TIMEOUT.name),
    )
    clauses = detail.partition(f"got: {got}")[2].split("; ") if got is not None else []
    impact = json.loads(row["impact"]) | {"caveats": []}
    columns = {
        "symptom_fields": symptom.as_json(),
        "remarks": [each for each in clauses if each and not each.startswith("wrong lanes: ")],
        "other_releases": _other_releases(row),
        "impact": impact,
    }
    finding = findings.from_row({**row, **{name: json.dumps(value) for name, value in columns.items()}})
    case = Case.of(finding)
    finding.impact = impact_of(case).with_factors(*(finding.impact.factors & _MEASURED))
    columns["impact"] = finding.impact.as_json()
    values = {name: json.dumps(value) for name, value in columns.items()}
    values |= {"shape": shape_of(case), "cause": _cause_of_its_file(row) or cause_of(case)}
    assignments = ", ".join(f"{name} = :{name}" for name in values)
    database.execute(f"UPDATE findings SET {assignments}, stage = {Stage.MIGRATED} WHERE id = {row['id']}", values)


def _cause_of_its_file(row: sqlite3.Row) -> str:
    """The cause of the corpus file that the row was tied to, if the row's own first suspect bears that out."""
    path = corpus.ROOT / row["known_as"]
    cause = corpus.headers(path).get("cause", "") if row["upstream"] and path in corpus.files() else ""
    suspects = [bare_name(each) for each in json.loads(row["suspects"])[:1]]
    return cause if any(cause.startswith(f"{name} |") for name in suspects) else ""


def _other_releases(row: sqlite3.Row) -> dict[str, Presence]:
    """Those that the row names in its text."""
    lacking = (row["not_in_baseline"], row["older"] if row["older"].isdecimal() else "")
    named = dict.fromkeys(filter(None, lacking), Presence.GOOD)
    for word, versions in _OTHER_RELEASES.findall(row["detail"]):
        named.update(dict.fromkeys(versions.split(", "), Presence.GOOD if word == "right" else Presence.BAD))
    return named


def symptom_of(kind: Kind, text: str) -> Symptom:
    """The inverse of `str(symptom)`."""
    if kind in BREAKDOWNS:
        return _breakdown(text)
    if kind is Kind.MISSED_FOLD:
        return Symptom(fold=text)
    if text == HELD_BACK_TEXT:
        return Symptom(held_back=True)
    if text == IN_CALL_TEXT:
        return Symptom(in_call=True)
    return Symptom(aspect=Aspect(text))


def _breakdown(text: str) -> Symptom:
    if text in (Breakdown.NEVER_FINISHES, Breakdown.INVALID_IR):
        return Symptom(Breakdown(text))
    for breakdown, separator in ((Breakdown.CANNOT_SELECT, " "), (Breakdown.INVALID_MODULE, ": ")):
        prefix = breakdown + separator
        if text.startswith(prefix):
            return Symptom(breakdown, text.removeprefix(prefix))
    if text.startswith("Assertion") and text.endswith(suffix := f" {Breakdown.HELPER_ASSERTION}"):
        return Symptom(Breakdown.HELPER_ASSERTION, text.removesuffix(suffix))
    if _SIGNAL.fullmatch(text):
        return Symptom(Breakdown.SIGNAL, text)
    if _EXIT_STATUS.fullmatch(text):
        return Symptom(Breakdown.EXIT_STATUS, text)
    return Symptom(Breakdown.ASSERTION if text.startswith("Assertion") else Breakdown.FATAL_ERROR, text)
