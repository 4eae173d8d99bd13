"""A shell script that shows the fault with LLVM's own tools, and that `llvm-reduce` can use as its test."""

from enum import Enum, auto
from pathlib import Path
from typing import Any

from oracles.compiler.machine_form import on_machine
from oracles.differential.builds import Ran
from oracles.differential.judge import build_of, judge_all
from oracles.errors import ToolError
from oracles.execution import VSCALE_EVIDENCE
from oracles.harness.callers import callers_module
from oracles.harness.program import library_needed
from oracles.harness.record import Slot
from oracles.harness.runtime import runtime_module
from oracles.harness.testbench import Testbench, testbench_for
from oracles.oracle import Oracle
from oracles.setup import QUICK, Setup
from oracles.symptom import Breakdown, Symptom
from oracles.targets.target import Tool
from reference.ir.types import VOID, format_type
from reference.refinement.judgement import Kind
from reference.refinement.samples import Samples
from triage.case import function_of, input_of
from triage.finding import Finding
from triage.output.export.linking import linking_of
from triage.output.export.tools import INCIDENTAL, TEMPLATES, Files, compile_only, is_incidental, printed, spelled
from triage.output.shell import stages
from triage.output.wording import compact

_FOLDING = "-passes=always-inline,function(instsimplify,sroa,instsimplify)"
_LANES_TO_PRINT = 16


class Method(Enum):
    """How the script tells that the fault is there."""

    # The tool crashes or hangs.
    COMPILE = auto()
    # The compiled code gives a wrong result, or cannot be loaded.
    RUN = auto()
    # With the input as constants, the source and the output fold to different values.
    FOLD = auto()
    # The output is still the one that was exported.
    COMPARE = auto()


def script_files(finding: Finding, setup: Setup) -> Files:
    # These keep InstCombine's check for a fixpoint off, since llvm-reduce gives the script other functions.
    own = (Path(setup.text_command[0]).name, *setup.text_command[1:])
    commands = [own] if finding.is_breakdown else stages(finding)
    call, right = _constant_call(finding, setup)
    files: Files = {}
    values: dict[str, Any] = {
        **{enum.__name__: enum for enum in (Breakdown, Kind, Method, Oracle)},
        "finding": finding,
        "is_opt": setup.tool is Tool.OPT,
        "folder": Path(setup.toolchain.opt).parent,
        "major": setup.toolchain.major,
        "compact": compact,
        "pipeline": " | ".join(map(spelled, commands)),
        "last": spelled(commands[-1]),
        "incidental": INCIDENTAL,
        "folding": _FOLDING,
        "call": call,
        "right": right,
    }
    wrong_code = finding.oracle is Oracle.EXECUTION and finding.kind is Kind.MISCOMPILE
    if finding.oracle is Oracle.DIFFERENTIAL:
        values.update(_program_of_a_unit(finding, setup, files), method=Method.RUN)
    elif wrong_code or finding.symptom.breakdown is Breakdown.INVALID_MODULE:
        values.update(_program(finding, setup, files), method=Method.RUN)
    elif finding.is_breakdown and not finding.symptom.is_in_the_code:
        values.update(method=Method.COMPILE, compile=compile_only(setup), message=_text_in_the_log(finding.symptom))
    else:
        output = printed(setup, commands, finding.ir)
        wrong = _folded(setup, output, call) if finding.kind is Kind.MISCOMPILE and right else ""
        values.update(method=Method.FOLD if wrong and wrong != right else Method.COMPARE, wrong=wrong)
        files["bad-output.txt"] = "".join(f"{line}\n" for line in output.splitlines() if not is_incidental(line))
        if finding.kind is Kind.MISSED_FOLD:
            files["witness.ll"] = finding.ir if finding.oracle is Oracle.HARMFUL else finding.witness
    return files | {"repro.sh": TEMPLATES.get_template("repro.sh.j2").render(values)}


def _text_in_the_log(symptom: Symptom) -> str:
    """Text that the tool prints whenever it crashes in this way. There is none for a signal or a hang."""
    if symptom.breakdown is Breakdown.CANNOT_SELECT:
        return "Cannot select"
    if symptom.breakdown not in (Breakdown.ASSERTION, Breakdown.FATAL_ERROR):
        return ""
    # In the message an N stands for each number, and two spaces are left where a name was.
    longest_between_numbers = max(symptom.message.split("N"), key=len)
    return longest_between_numbers.strip().split("  ")[0]


def _constant_call(finding: Finding, setup: Setup) -> tuple[str, str]:
    """A caller with the input as constants, and the defined value that LLVM folds the source to, if it does."""
    if finding.input is None or finding.oracle.takes_modules:
        return "", ""
    function = function_of(finding)
    given = input_of(finding)
    if function.result == VOID or function.has_pointers or (given and (given.vscale or given.callees)):
        return "", ""
    result = format_type(function.result)
    call = f"define {result} @result() {{ %r = call {result} @f({finding.input}) alwaysinline ret {result} %r }}"
    right = _folded(setup, finding.ir, call)
    if "poison" in right or "undef" in right:
        return call, ""
    return call, right


def _folded(setup: Setup, module: str, call: str) -> str:
    """The `ret` instruction of the caller, if LLVM folds the caller to a constant."""
    try:
        text = printed(setup, [("opt", _FOLDING, "-S")], f"{module}\n{call}\n")
    except ToolError:
        return ""
    body = text.partition("@result()")[2].partition("\n}")[0]
    returns = [line.strip() for line in body.splitlines() if " ret " in line]
    return returns[0] if len(returns) == 1 and "%" not in returns[0] else ""


def _program(finding: Finding, setup: Setup, files: Files) -> dict[str, Any]:
    """Adds the files of a program that runs the function on one input, and gives the template's values for it."""
    function, given = on_machine(setup, function_of(finding)), input_of(finding)
    back_end, dialect = setup.back_end, setup.toolchain.dialect
    if given:
        testbench = Testbench.of(function, Samples.of([given]))
    else:
        testbench = testbench_for(function, QUICK, back_end.vscale_for(function))
    job = testbench.job(0, slice(0, 1))
    files["caller.ll"] = callers_module([(function, testbench.signature)], dialect, by_lane=False)
    files["runtime.ll"] = runtime_module(dialect, back_end.linux)
    files["input.bin"] = job.framed() if back_end.linux else job.records
    expected = zip(testbench.wanted[0], testbench.matters[0], strict=True)
    files["expected.txt"] = "".join(f"{byte} {mask}\n" for byte, mask in expected)
    linking = linking_of(setup, int(finding.evidence.get(VSCALE_EVIDENCE, 0)))
    if library := library_needed(setup, function, testbench.signature):
        files["library.a"] = library.read_bytes()
        linking = linking._replace(link_flags=f'{linking.link_flags} "$here/library.a"')
    result = testbench.signature.result
    is_short = result and result.held.count <= _LANES_TO_PRINT
    return {"program": linking, "lanes": _od_options(result) if result and is_short else ""}


def _program_of_a_unit(finding: Finding, setup: Setup, files: Files) -> dict[str, Any]:
    """The same for a function that was compared between builds. The row has only the first bytes of its memory."""
    wrong = judge_all(setup, finding.ir, ["f"], thorough=True)["f"].wrong
    if not wrong:
        raise ToolError(f"finding {finding.id} no longer shows; see `triage repro`")
    build, bench = build_of(setup), wrong.bench
    machine, job = build.machine, bench.job(0, [wrong.record])
    files["caller.ll"] = build.harness([bench])
    files["runtime.ll"] = runtime_module(setup.toolchain.dialect, machine.back_end.linux)
    files["input.bin"] = job.framed() if machine.back_end.linux else job.records
    files["expected.txt"] = "".join(f"{byte} 255\n" for byte in wrong.expected)
    linking = linking_of(machine, bench.vscale)
    ran = build.run({bench: [[wrong.record]]})[bench]
    if isinstance(ran, Ran) and ran.library:
        files["library.a"] = ran.library.read_bytes()
        linking = linking._replace(link_flags=f'{linking.link_flags} "$here/library.a"')
    commands = [*stages(finding), *([machine.command] if build.optimizer else [])]
    return {"program": linking, "lanes": "", "pipeline": " | ".join(map(spelled, commands))}


def _od_options(slot: Slot) -> str:
    """The options with which `od` prints the slot's lanes as unsigned numbers."""
    options = f"-tu{min(slot.bits // 8, 8)} -j{slot.offset} -N{slot.end - slot.offset}"
    return f"--endian=big {options}" if slot.big_endian else options
