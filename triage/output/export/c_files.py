"""The C reproducer, and a script that runs it without a C library for the target."""

import shlex
from pathlib import Path

from oracles.harness.runtime import runtime_module
from oracles.symptom import Breakdown
from triage.c_reproducer import CReproducer
from triage.c_reproducer.running import LIBRARY, LIBRARY_FLAGS
from triage.finding import Finding
from triage.output.export.linking import linking_of
from triage.output.export.tools import TEMPLATES, Files


def c_files(finding: Finding, found: CReproducer) -> Files:
    clang, flags, setup = found.build
    toolchain, back_end = setup.toolchain, setup.back_end
    is_invalid = finding.symptom.breakdown is Breakdown.INVALID_MODULE
    is_run = is_invalid or found.ending is not None
    files: Files = {"case.c": f"// {shlex.join(('clang', *flags))} case.c\n{found.source}"}
    if is_run:
        files["libc.c"] = LIBRARY
        files["runtime.ll"] = runtime_module(toolchain.dialect, back_end.linux)
        files["blank.bin"] = found.build.job.framed() if back_end.linux else found.build.job.records
    files["repro-c.sh"] = TEMPLATES.get_template("repro-c.sh.j2").render(
        folder=Path(toolchain.opt).parent,
        major=toolchain.major,
        clangs=shlex.join((clang.path, f"clang-{toolchain.major}", "clang")),
        flags=shlex.join(flags),
        library_flags=shlex.join(LIBRARY_FLAGS),
        program=linking_of(setup) if is_run else None,
        is_invalid=is_invalid,
    )
    return files
