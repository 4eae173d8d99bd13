"""A shell script that shows the fault with LLVM's own tools, and that `llvm-reduce` can use as its test."""

import shlex
from pathlib import Path
from typing import Any

from oracles.errors import ToolError
from oracles.harness.callers import callers_module
from oracles.harness.program import machine_of, plain_flags
from oracles.harness.runtime import runtime_module
from oracles.harness.testbench import Testbench, testbench_for
from oracles.llvm import releases
from oracles.llvm.setup import QUICK, Setup
from oracles.machines.linux import RISCV_CPU
from oracles.targets.table import TARGETS
from reference.ir.types import VOID
from reference.refinement.samples import Samples
from reference.syntax.constants import format_type
from triage.finding import Finding
from triage.output.export.tools import INCIDENTAL, TEMPLATES, is_incidental, printed, spelled, stages
from triage.reproduce import function_of, input_of

_RUNNERS = {"aarch64": "qemu-aarch64 -cpu max", "riscv64": f"qemu-riscv64 -cpu {RISCV_CPU}", "x86-64": ""}
_FOLDING = "-passes=always-inline,function(instsimplify,sroa,instsimplify)"


def script_files(finding: Finding, setup: Setup) -> dict[str, str | bytes]:
    commands = stages(setup)
    files: dict[str, str | bytes] = {}
    values: dict[str, Any] = {
        "finding": finding,
        "folder": Path(setup.toolchain.opt).parent,
        "pipeline": " | ".join(map(spelled, commands)),
        "last": spelled(commands[-1]),
        "incidental": INCIDENTAL,
        "folding": _FOLDING,
    } | _constant_call(finding, setup)
    if finding.oracle == "execution" and (finding.kind == "miscompile" or finding.symptom.startswith("invalid module")):
        values |= {"way": "run"} | _program(finding, setup, files)
    elif finding.kind in ("crash", "hang"):
        values |= {"way": "break", "message": _longest_fixed_part(finding.symptom)}
    else:
        output = printed(commands, finding.ir)
        wrong = _folded(setup, output, values["call"]) if finding.kind == "miscompile" and values["right"] else ""
        values |= {"way": "fold" if wrong and wrong != values["right"] else "compare", "wrong": wrong}
        files["bad-output.txt"] = "".join(f"{line}\n" for line in output.splitlines() if not is_incidental(line))
        if finding.kind == "missed-fold":
            files["witness.ll"] = finding.ir if finding.oracle == "harmful" else finding.witness
    return files | {"repro.sh": TEMPLATES.get_template("repro.sh.j2").render(values)}


def _longest_fixed_part(symptom: str) -> str:
    """Of a crash's message, whose numbers were replaced by N. A signal has none."""
    if symptom.startswith(("SIG", "exit status", "does not", "invalid")):
        return ""
    return (
        "Cannot select"
        if symptom.startswith("Cannot select")
        else max(symptom.split("N"), key=len).strip().split("  ")[0]
    )


def _constant_call(finding: Finding, setup: Setup) -> dict[str, str]:
    """A caller with the input as constants, and what LLVM's folder makes of the source under it."""
    function = function_of(finding)
    if finding.input is None or function.result == VOID or function.scalable or "ptr" in finding.input:
        return {"call": "", "right": ""}
    result = format_type(function.result)
    call = f"define {result} @result() {{ %r = call {result} @f({finding.input}) alwaysinline ret {result} %r }}"
    right = _folded(setup, finding.ir, call)
    return {"call": call, "right": right if not any(word in right for word in ("poison", "undef")) else ""}


def _folded(setup: Setup, module: str, call: str) -> str:
    try:
        text = printed([[setup.toolchain.opt, _FOLDING, "-S"]], f"{module}\n{call}\n")
    except ToolError:
        return ""
    returned = [
        line.strip() for line in text.partition("@result()")[2].partition("\n}")[0].splitlines() if " ret " in line
    ]
    return returned[0] if len(returned) == 1 and "%" not in returned[0] else ""


def _program(finding: Finding, setup: Setup, files: dict[str, str | bytes]) -> dict[str, Any]:
    function, given, dialect = function_of(finding), input_of(finding), setup.toolchain.dialect
    testbench = Testbench.of(function, Samples.of([given])) if given else testbench_for(function, QUICK)
    name, machine, job = TARGETS[setup.target].machine, machine_of(setup), testbench.job(0, slice(0, 1))
    native = name != "wasm32"
    files["caller.ll"] = callers_module([(function, testbench.signature)], dialect, by_lane=False)
    files["runtime.ll"] = runtime_module(name, dialect, as_process=native)
    files["input.bin"] = job.framed() if native else job.records
    files["expected.txt"] = "".join(
        f"{byte} {mask}\n" for byte, mask in zip(testbench.wanted[0], testbench.matters[0], strict=True)
    )
    linker, result = Path(releases.linker(machine.linker, setup.toolchain.major)), testbench.signature.result
    return {
        "plain": spelled([setup.toolchain.llc, *plain_flags(setup.flags)]),
        "linker": linker,
        "link": shlex.join([machine.linker, *(flag for flag in machine.link_flags if flag != "--entry=run")]),
        "runner": _RUNNERS.get(name),
        "lanes": result and f"-tu{min(result.bits // 8, 8)} -j{result.offset} -N{result.end - result.offset}",
    }
