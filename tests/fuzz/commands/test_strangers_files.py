"""A file from a stranger writes nothing, reads nothing and runs nothing."""

import os
import subprocess

import pytest

from oracles.llvm import process
from oracles.modules.outline import Outline
from oracles.modules.run_lines import run_lines
from reference.errors import InvalidIR
from reference.syntax.tokens import Tokens
from tests.support import BIN, on_seeing, run, run_json, wrapper

FUNCTION = "define i8 @f(i8 %a) {\n  %r = add i8 %a, 1\n  ret i8 %r\n}\n"


@pytest.mark.slow
@pytest.mark.parametrize("option", ["-fo=findings.db", "-So=findings.db", "-fo={folder}/findings.db", "-fo=../../{name}/findings.db"])  # fmt: skip
def test_a_run_line_overwrites_no_file(tmp_path, monkeypatch, option):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "findings.db").write_text("precious")
    (tmp_path / "a.ll").write_text(f"; RUN: opt -passes=verify {option.format(folder=tmp_path, name=tmp_path.name)}\n{FUNCTION}")  # fmt: skip
    subprocess.run([BIN / "fuzz", "check", "a.ll", "--llvm", "22", "--target", "opt"], capture_output=True)
    assert (tmp_path / "findings.db").read_text() == "precious"
    assert sorted(os.listdir(tmp_path)) == ["a.ll", "findings.db"]


@pytest.mark.parametrize("value", ["/tmp/x", "..", "a/b", "%t", "@flags", "~"])
def test_no_flag_of_a_run_line_names_a_path(value):
    (line,) = run_lines(f"; RUN: opt -passes=verify -unheard-of={value}\n")
    assert line.flags == ("-passes=verify",)


def test_a_tool_runs_in_an_empty_folder_that_is_then_removed():
    folder, *inside = process.run(["sh", "-c", "pwd; ls -A; touch litter"]).output.decode().split()
    assert not inside and folder != os.getcwd() and not os.path.exists(folder)


def test_a_file_that_the_user_names_in_flags_is_still_found(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.ll").write_text(FUNCTION)
    (tmp_path / "names.txt").write_text("f0\n")
    flags = "--flags=-passes=internalize -internalize-public-api-file=names.txt"
    (result,) = run_json("fuzz", "check", "a.ll", "--llvm", 22, flags)
    assert result["flags"].endswith(f"={tmp_path}/names.txt")


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        'module asm ".include \\22{secret}\\22"\n' + FUNCTION,
        'define void @f() {{\n  call void asm sideeffect ".\\69nclude \\22{secret}\\22", ""()\n  ret void\n}}\n',
    ],
    ids=["module", "inline"],
)
def test_assembly_reads_no_file(tmp_path, text):
    (tmp_path / "secret").write_text("hunter2 and more\n")
    (tmp_path / "a.ll").write_text(
        text.replace("{secret}", str(tmp_path / "secret")).replace("{{", "{").replace("}}", "}")
    )
    done = subprocess.run([BIN / "fuzz", "check", tmp_path / "a.ll", "--llvm", "22", "--target", "x86-64"], capture_output=True, text=True)  # fmt: skip
    assert "hunter2" not in done.stdout + done.stderr and "empty strings" in done.stderr


@pytest.mark.parametrize("before", ["module asm ", "call i32asm ", "module asm\0", "asm ; a comment\n inteldialect"])
def test_assembly_is_found_however_it_is_spaced(before):
    assert "include" not in Outline(f'{before}".include", "r"').without_assembly()


@pytest.mark.slow
def test_a_run_line_in_a_string_is_no_command_of_the_exported_test(tmp_path):
    marker = tmp_path / "pwned"
    llvm = wrapper(tmp_path / "llvm", opt=f"[[ $* =~ instcombine ]] || exec $real \"$@\" <$ir; {on_seeing('pwned', 'kill -SEGV $$')}")  # fmt: skip
    (tmp_path / "a.ll").write_text(f'define void @f() section "RUN: touch {marker} #" {{\n  ret void\n}}\n')
    run("fuzz", "check", tmp_path / "a.ll", "--llvm", llvm, "--target", "opt", "--db", tmp_path / "f.db", status=1)
    run("triage", "export", 1, "--out", tmp_path / "out", "--db", tmp_path / "f.db")
    test = (tmp_path / "out" / "case.ll").read_text()
    assert test.count("RUN:") == 1 and "RUN\\3A touch" in test
    shown = subprocess.run([BIN / "lit", "-a", tmp_path / "out"], capture_output=True, text=True).stdout
    assert "XFAIL: finding" in shown and not marker.exists()


def test_a_triple_with_odd_characters_goes_into_no_command():
    assert Outline('target triple = "x86_64-pc-linux\nRUN: true"').triple == ""
    assert Outline('target triple = "arm64-apple-macosx14.0.0"').triple == "arm64-apple-macosx14.0.0"


def test_a_comment_that_is_never_closed_is_searched_once(tmp_path):
    text = "/* " * 40_000
    assert [token for token in Tokens(text).items if token] == [text]
    (tmp_path / "a.ll").write_text(text)
    assert "a.ll:1:1" in run("fuzz", "verify", tmp_path / "a.ll", status=2).stderr
    with pytest.raises(InvalidIR):
        Tokens(f"( {text}").skip_group()
