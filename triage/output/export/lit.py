"""The reduced case as a lit test, which fails for as long as LLVM does what it does now."""

import re
from collections.abc import Iterator
from pathlib import Path

from oracles.setup import Setup
from oracles.symptom import Breakdown
from triage.finding import Finding
from triage.output.export.tools import TEMPLATES, compile_only, is_incidental, printed, spelled, stages


def lit_files(finding: Finding, setup: Setup) -> dict[str, str]:
    config = TEMPLATES.get_template("lit.cfg.py.j2").render(folder=repr(str(Path(setup.toolchain.opt).parent)))
    head = "".join(f"; {line}\n" for line in _head(finding, setup))
    return {"case.ll": f"{head}\n{finding.ir}", "lit.cfg.py": config}


def _head(finding: Finding, setup: Setup) -> Iterator[str]:
    commands = stages(setup)
    first, *rest = (_for_lit(spelled(command)) for command in commands)
    if "caller" in finding.evidence or finding.symptom.breakdown is Breakdown.INVALID_MODULE:
        yield "RUN: sh %S/repro.sh --must-pass %s"
    elif finding.symptom.escaped_verifier:
        yield f"RUN: {first} < %s | opt -disable-output"
    elif finding.is_breakdown:
        yield f"RUN: timeout 20 {_for_lit(compile_only(setup))} < %s > %t"
    else:
        pipeline = " | ".join((f"{first} < %s", *rest))
        yield f"RUN: {pipeline} > %t"
        yield "RUN: not FileCheck %s --check-prefix=BAD < %t"
        yield "The checks spell the faulty output. With a fix, drop `not` and generate them anew."
        yield from _checks(printed(commands, finding.ir))


def _for_lit(command: str) -> str:
    return command.replace("%", "%%")


def _checks(output: str) -> Iterator[str]:
    prefix = "BAD"
    for line in output.splitlines():
        if is_incidental(line):
            prefix = "BAD"
        else:
            yield f"{prefix}: {_literal(line)}"
            prefix = "BAD-NEXT"


def _literal(line: str) -> str:
    """FileCheck gives doubled brackets a meaning."""
    return re.sub(r"\[\[|\{\{", lambda found: "{{" + re.escape(found[0]) + "}}", " ".join(line.split()))
