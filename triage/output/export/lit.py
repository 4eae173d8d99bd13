"""The reduced case as a lit test, which fails for as long as LLVM does what it does now."""

import re
from collections.abc import Iterator
from pathlib import Path

from oracles.llvm.setup import Setup
from triage.finding import Finding
from triage.output.export.tools import TEMPLATES, is_incidental, printed, spelled, stages


def lit_files(finding: Finding, setup: Setup) -> dict[str, str]:
    config = TEMPLATES.get_template("lit.cfg.py.j2").render(folder=repr(str(Path(setup.toolchain.opt).parent)))
    head = "".join(f"; {line}\n" for line in _head(finding, setup))
    return {"case.ll": f"{head}\n{finding.ir}", "lit.cfg.py": config}


def _head(finding: Finding, setup: Setup) -> Iterator[str]:
    commands = stages(setup)
    first, *rest = (spelled(command).replace("%", "%%") for command in commands)
    if "caller" in finding.evidence or finding.symptom.startswith("invalid module"):
        yield "RUN: sh %S/repro.sh --must-pass %s"
    elif finding.detail.startswith("opt emits invalid IR"):
        yield f"RUN: {first} < %s | opt -disable-output"
    elif finding.kind in ("crash", "hang"):
        yield f"RUN: timeout 20 {first} {'-filetype=obj ' * (setup.target != 'opt')}< %s > %t"
    else:
        yield f"RUN: {' | '.join((f'{first} < %s', *rest))} > %t"
        yield "RUN: not FileCheck %s --check-prefix=BAD < %t"
        yield "The checks spell the faulty output. With a fix, drop `not` and generate them anew."
        adjacent = False
        for line in printed(commands, finding.ir).splitlines():
            if not is_incidental(line):
                yield f"BAD{'-NEXT' * adjacent}: {_literal(line)}"
            adjacent = not is_incidental(line)


def _literal(line: str) -> str:
    """FileCheck gives doubled brackets a meaning."""
    return re.sub(r"\[\[|\{\{", lambda found: "{{" + re.escape(found[0]) + "}}", " ".join(line.split()))
