import pytest

from oracles.modules.run_lines import RunLine, run_lines
from oracles.targets.table import BACK_ENDS

ARM = "-mtriple=aarch64-linux-gnu"


@pytest.mark.parametrize(
    ("text", "target", "flags"),
    [
        ("; RUN: opt < %s -passes=gvn -S | FileCheck %s --check-prefix=A", "opt", "-passes=gvn"),
        (";RUN: opt -S %s -o - --passes gvn 2>&1|FileCheck %s", "opt", "-passes=gvn"),
        ("; RUN: opt -S \\\n; RUN:   -passes='function(loop-unroll<O2;partial>,gvn)' <%s >%t", "opt", "-passes=function(loop-unroll<O2;partial>,gvn)"),
        ("; RUN: opt -O2 -debug-only=licm -print-after-all -stats -disable-output -pass-remarks-output=%t %s", "opt", "-O2"),
        ("; RUN: opt -load-pass-plugin=x.so -load y.so -exec-on-ir-change=z -info-output-file log -passes=gvn -enable-load-pre=false", "opt", "-passes=gvn -enable-load-pre=false"),
        ("; RUN: opt -passes=gvn %s; touch made", "opt", "-passes=gvn"),
        ("; RUN: %if x86-registered-target %{ opt -passes=gvn < %s %}", "opt", "-passes=gvn"),
        (f"; RUN: llc {ARM} -O0 -filetype=obj -o %t -asm-verbose=0 < %s", "aarch64", f"{ARM} -O0"),
        (f"; RUN: llc {ARM} -global-isel -stop-after=legalizer %s", "aarch64-gisel", f"{ARM} -global-isel"),
        (f"; RUN: llc {ARM} -fast-isel -fast-isel-abort=1 %s", "aarch64", f"{ARM} -fast-isel"),
        ('; RUN: llc < %s -wasm-keep-registers\ntarget triple = "wasm32-wasi"', "wasm32", "-mtriple=wasm32-wasi"),
        ("; RUN: llc -mtriple x86_64-- -mattr +avx2 < %s", "x86-64", "-mtriple=x86_64-- -mattr=+avx2"),
    ],
)  # fmt: skip
def test_flags_are_read_less_those_about_output(text, target, flags):
    assert run_lines(text) == [RunLine(target, tuple(flags.split()))]


@pytest.mark.parametrize(
    "command",
    [
        "not --crash opt -passes=gvn %s",
        "opt -S %s",
        "opt -passes=dot-cfg %s",
        "opt -passes=trigger-crash-module %s",
        "opt -passes='gvn %s",
        "llc -mtriple=amdgcn %s",
        f"llc {ARM} -start-after=codegenprepare %s",
        "echo opt -passes=gvn",
    ],
)
def test_a_command_that_cannot_show_a_fault_is_left_out(command):
    assert run_lines(f"; RUN: {command}\n") == []


def test_llc_without_a_machine_is_for_every_back_end():
    lines = run_lines("; RUN: llc -O0 < %s")
    assert [line.target for line in lines] == list(BACK_ENDS)
    assert all(line.portable and line.flags[-1] == "-O0" and "-O2" not in line.flags for line in lines)


@pytest.mark.parametrize(
    ("arguments", "judged"),
    [
        ("-passes='loop-mssa(licm<allowspeculation>),default<O2>' -mtriple=x86_64", True),
        ("-instcombine -O1", True),
        ("-passes=instcombine,asan", False),
        ("-asan", False),
        ("-passes=simple-loop-unswitch -freeze-loop-unswitch-cond=false", False),
        ("-passes=instcombine -mtriple=powerpc64", True),
        ("-passes=instcombine -mtriple=armv7eb", True),
        ("-passes=instcombine -data-layout=E", True),
    ],
)
def test_values_are_judged_only_under_flags_that_keep_them(arguments, judged):
    (line,) = run_lines(f"; RUN: opt {arguments} %s")
    assert line.judges_values is judged
