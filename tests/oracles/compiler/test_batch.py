"""A tool that breaks down costs one function, and the reason is named."""

import pytest

from oracles.errors import ToolError
from oracles.failure import Failure
from oracles.llvm import process
from oracles.llvm.releases import toolchain
from oracles.llvm.toolchain import refusal_of
from oracles.pass_bisection import bisect_passes
from oracles.registry import correctness_setup, examine, examine_one
from oracles.setup import CONCRETE, QUICK
from tests.support import on_seeing, straight, wrapper

BATCH = [straight("i32 %a", f"%r = xor i32 %a, {number}", "i32") for number in range(1000, 1012)]


@pytest.mark.slow
@pytest.mark.parametrize("target", ["opt", "aarch64"])
@pytest.mark.parametrize(
    ("action", "kind", "said"),
    [
        ("kill -SEGV $$", "crash", "SIGSEGV"),
        ("echo 'LLVM ERROR: no luck with 17' >&2; exit 1", "crash", "no luck"),
        ("sleep 100", "hang", "does not finish"),
        ("while :; do :; done", "hang", "does not finish"),
        ("yes", "crash", "output grows"),
    ],
)
def test_a_breakdown_costs_one_function(tmp_path, target, action, kind, said):
    command = on_seeing("a, 1007", action)
    llvm = toolchain(str(wrapper(tmp_path, **{"opt" if target == "opt" else "llc": command})))
    # A slow disk must not turn output that grows into a hang.
    options = QUICK if kind == "hang" else QUICK._replace(timeout=60)
    verdicts = list(examine(correctness_setup(llvm, target), BATCH, options))
    assert [place for place, verdict in enumerate(verdicts) if verdict.kind not in ("correct", "tested")] == [7]
    assert verdicts[7].kind == kind and said in verdicts[7].detail


@pytest.mark.slow
def test_a_tool_that_eats_memory_is_stopped():
    assert process.run(["tail", "/dev/zero"], seconds=60).exceeded == "memory"


def test_flags_that_a_tool_refuses_are_no_finding(llvm):
    with pytest.raises(ToolError, match="empty function"):
        list(examine(correctness_setup(llvm, "opt", ("-passes=no-such-pass",)), BATCH, QUICK))


def bisected(setup, function):
    return bisect_passes(Failure(setup, function, examine_one(setup, function, QUICK)), QUICK)


def test_the_first_wrong_pass_of_a_pipeline_is_named(llvm):
    call = "%r = call <2 x i1> @llvm.fshl.v2i1(<2 x i1> zeroinitializer, <2 x i1> %a, <2 x i1> <i1 0, i1 poison>)"
    name, narrowed = bisected(
        correctness_setup(llvm, "opt", ("-passes=default<O2>",)), straight("<2 x i1> %a", call, "<2 x i1>")
    )
    assert (name, narrowed.setup.flags) == ("instcombine", ("-passes=instcombine",))


def test_two_passes_are_named_when_what_lies_between_them_cannot_be_read():
    lines = ("%p = call {i1, i1} @llvm.smul.with.overflow.i1(i1 %a, i1 %b)", "%r = extractvalue {i1, i1} %p, 1")
    setup = correctness_setup(toolchain("14"), "opt", ("-passes=default<O2>",))
    name, narrowed = bisected(setup, straight("i1 %a, i1 %b", *lines, "i1"))
    assert narrowed.setup.flags == (f"-passes={name}",) == ("-passes=correlated-propagation,instcombine",)


def test_a_tool_that_stops_working_is_an_error_and_no_crash(tmp_path):
    folder = wrapper(tmp_path / "llvm")
    setup = correctness_setup(toolchain(str(folder)), "opt")
    assert not refusal_of(setup.text_command)
    (folder / "opt").write_text("#!/bin/sh\nexit 127\n")
    with pytest.raises(ToolError, match="changed while it was in use"):
        examine_one(setup, straight("i8 %a", "%r = add i8 %a, 1", "i8"), QUICK)


@pytest.mark.slow
def test_a_campaign_spares_itself_the_lookalikes_of_what_crashed(tmp_path):
    llvm = toolchain(str(wrapper(tmp_path / "llvm", opt=on_seeing(" udiv ", "kill -SEGV $$"))))
    functions = [straight("i8 %a", f"%r = {op} i8 %a, {n}", "i8") for op in ("udiv", "mul") for n in range(3, 9)]
    verdicts = examine(correctness_setup(llvm, "opt"), functions, CONCRETE._replace(spares_lookalikes=True))
    kinds = [verdict.kind for verdict in verdicts]
    assert sorted(kinds[:6]) == ["crash"] * 2 + ["unknown"] * 4 and set(kinds[6:]) <= {"correct", "tested"}
