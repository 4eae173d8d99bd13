"""A review as SARIF 2.1.0, whose results lie on the lines that the patch changes."""

import hashlib
import re
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from fuzz.patches.patch import Changed
from fuzz.review.missing_tests import MissingTest
from fuzz.review.result import Review, change_in
from fuzz.review.summaries import reproducer
from reference.refinement.judgement import Kind
from triage.commands.options import ExitCode
from triage.finding import Finding

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_DESCRIPTIONS = ("shortDescription", "fullDescription", "help")
_MISSING_TEST, _NOT_RUN = "missing-test", "line-not-run"
_RULES = {
    Kind.MISCOMPILE: ("error", "The patched build miscompiles a case that the baseline gets right."),
    Kind.CRASH: ("error", "The patched build crashes on a case, and the baseline does not."),
    Kind.HANG: ("error", "The patched build never finishes a case, and the baseline does."),
    Kind.MISSED_FOLD: ("warning", "The patched build loses a fold, or makes slower code."),
    _MISSING_TEST: ("note", "A check is needed, and no test of the patch notices its absence."),
    _NOT_RUN: ("note", "No case ran this changed line."),
}


def as_sarif(review: Review) -> dict[str, Any]:
    changed = review.statistics.request.patch.changed
    results = [_caused(finding, changed) for finding in review.caused]
    results += (_missing(test, changed) for test in review.missing_tests)
    for each in review.changes:
        results += (_result(_NOT_RUN, _RULES[_NOT_RUN][1], each.changed.path, line) for line in each.lines_not_run)
    rules = [
        {"id": name, "defaultConfiguration": {"level": level}} | {key: {"text": text} for key in _DESCRIPTIONS}
        for name, (level, text) in _RULES.items()
    ]
    invocation = {
        "executionSuccessful": review.statistics.exit_code is not ExitCode.USAGE,
        "exitCode": review.statistics.exit_code,
        "toolExecutionNotifications": [{"level": "warning", "message": _message(text)} for text in review.not_tested],
    }
    driver = {"name": "foldfuzz", "version": version("foldfuzz"), "rules": rules}
    run = {"tool": {"driver": driver}, "invocations": [invocation], "results": results}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _caused(finding: Finding, changed: Sequence[Changed]) -> dict[str, Any]:
    place = change_in(finding.suspects, changed) or changed[0]
    text = f"{finding.title}\n\n{reproducer(finding)}"
    return _result(finding.kind, text, place.path, min(place.lines, default=1), identity=finding.cause or finding.ir)


def _missing(test: MissingTest, changed: Sequence[Changed]) -> dict[str, Any]:
    line = test.mutants[0].line
    in_its_file = [each for each in changed if line and each.file == line.file] or changed
    place = change_in([test.mutants[0].function], in_its_file) or in_its_file[0]
    text = f"Without {test.checks}, this is miscompiled, and no test of the patch notices.\n\n{test.lit_file}"
    return _result(_MISSING_TEST, text, place.path, line.number if line else min(place.lines, default=1), test.checks)


def _result(rule: str, text: str, path: str, line: int, identity: str = "") -> dict[str, Any]:
    uri = quote(path, errors="surrogateescape")
    location = {"artifactLocation": {"uri": uri}, "region": {"startLine": max(line, 1)}}
    digest = hashlib.sha256((identity or f"{uri}:{line}").encode()).hexdigest()[:32]
    return {
        "ruleId": rule,
        "level": _RULES[rule][0],
        "message": _message(text),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"foldfuzz/v1": digest},
    }


def _message(text: str) -> dict[str, str]:
    """In a message, SARIF reads `[text](target)` as a link, and doubles a brace that is no placeholder's."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", text).replace("](", "] (")}
