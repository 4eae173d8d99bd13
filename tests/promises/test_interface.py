"""Programs that were written against a release keep working."""

import json
import re
import shlex
import subprocess
import sys

import pytest

import reference
from tests.promises.released import interface, json_keys
from tests.support import ROOT, run

RELEASED = interface()


@pytest.fixture
def workplace(released_db, monkeypatch):
    """A folder that has the files which the frozen commands name."""
    for folder in ("corpus", "docs"):
        (released_db.parent / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(released_db.parent)


@pytest.mark.slow
@pytest.mark.parametrize("command", RELEASED["flags"])
def test_each_command_has_its_flags(command):
    shown = run(*command.split(), "--help", COLUMNS="300").stdout
    # A flag counts only at the start of its own row, not where another flag's help mentions it.
    offered = re.findall(r"^[^\w-]*(--[\w-]+)", shown, re.MULTILINE)
    assert set(RELEASED["flags"][command]) - set(offered) == set()


@pytest.mark.slow
@pytest.mark.parametrize("call", RELEASED["calls"], ids=lambda call: call["command"][:40])
def test_each_call_has_its_exit_status_and_its_json_keys(workplace, call):
    printed = run(*shlex.split(call["command"]), status=call["status"]).stdout
    if "keys" in call:
        assert set(call["keys"]) - json_keys(json.loads(printed)) == set()
    else:
        assert printed.startswith(call["starts"])


def test_the_python_example_prints_what_it_did(workplace):
    example = RELEASED["python"]
    done = subprocess.run([sys.executable, "-c", example["code"]], capture_output=True, text=True, check=True)
    assert done.stdout == example["prints"]


def test_the_python_calls_return_objects_with_their_attributes():
    module = reference.parse((ROOT / "docs" / "example.ll").read_text())
    (verified,) = reference.verify(module)
    with pytest.raises(reference.InvalidIR) as refusal:
        reference.parse("define i8 @f() {\n  ret i8 %missing\n}")
    returned = {
        "module": module,
        "verified": verified,
        "judgement": verified.judgement,
        "counterexample": verified.judgement.counterexample,
        "error": refusal.value,
    }
    for name, attributes in RELEASED["attributes"].items():
        assert [each for each in attributes if not hasattr(returned[name], each)] == []
    assert verified.judgement.verdict == "miscompile" and json.dumps(verified.judgement.verdict) == '"miscompile"'
    assert refusal.value.line == 2


def test_verify_takes_two_modules_and_fold_takes_a_fault_to_inject():
    text = (ROOT / "corpus" / "patterns" / "funnel-shift.ll").read_text()
    verified = reference.verify(reference.parse(text), reference.parse(reference.fold(text, inject="")))
    assert {judgement.verdict for _, judgement in verified} == {"correct"}
