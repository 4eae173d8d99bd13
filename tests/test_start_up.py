"""Commands that only print help or read the database must not pay for the slow imports."""

import re

from tests.support import run


def imported_by(*words):
    log = run(*words, PYTHONPROFILEIMPORTTIME="1").stderr
    return set(re.findall(r"^import time:.*\| +(\w+)", log, re.MULTILINE))


def test_help_and_list_import_no_numpy_z3_or_rich(db):
    for words in (("fuzz", "--help"), ("triage", "list", "--db", db)):
        packages = imported_by(*words)
        assert "typer" in packages and not packages & {"numpy", "z3", "rich"}
