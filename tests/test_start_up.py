"""Commands that only print help or read the database must not pay for the slow imports."""

import re

import pytest

from tests.support import run


def imported_by(*words):
    log = run(*words, PYTHONPROFILEIMPORTTIME="1").stderr
    return set(re.findall(r"^import time:.*\| +(\w+)", log, re.MULTILINE))


def test_help_and_list_import_no_numpy_z3_or_rich(db):
    for words in (("fuzz", "--help"), ("triage", "list", "--db", db)):
        packages = imported_by(*words)
        assert "typer" in packages and not packages & {"numpy", "z3", "rich"}


@pytest.mark.parametrize("command", ["fuzz", "triage"])
def test_an_interrupt_while_the_command_is_imported_prints_no_traceback(command, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "sys.addaudithook(lambda event, what: event == 'import' and what[0] == 'typer' and os.kill(os.getpid(), 2))\n"
    )
    assert run(command, "--help", status=130, PYTHONPATH=str(tmp_path)).stderr == ""
