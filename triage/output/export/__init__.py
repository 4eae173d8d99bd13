"""Write a finding as a folder that works without this project."""

import shlex
from dataclasses import replace
from pathlib import Path

from oracles.compiler.output import own_text
from oracles.errors import ToolError
from oracles.llvm import releases
from oracles.oracle import Oracle
from oracles.registry import examine_one
from oracles.setup import QUICK, Setup
from oracles.symptom import Breakdown
from oracles.targets.flags import option_of, without
from reference.syntax.dialect import LATEST
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module
from triage.case import function_of
from triage.finding import Culprit, Finding
from triage.output.explanation import c_reproducer_of, explanation_of
from triage.output.export.c_files import c_files
from triage.output.export.draft import draft
from triage.output.export.lit import lit_files
from triage.output.export.script import script_files
from triage.output.export.tools import Files, plainest_stages
from triage.output.files import write_whole
from triage.reproduce import setup_of


def _without_idle_features(finding: Finding, setup: Setup) -> tuple[Finding, Setup]:
    """A target's own features let its code run. A crash may need none, and they would then mislead a reader."""
    if finding.oracle is not Oracle.EXECUTION or finding.symptom.breakdown is not Breakdown.CANNOT_SELECT:
        return finding, setup
    features = [flag for flag in setup.target.flags if option_of(flag) == "mattr"]
    bare = replace(setup, flags=without(setup.flags, *features))
    if bare == setup or bare.refusal() or examine_one(bare, function_of(finding), QUICK).symptom != finding.symptom:
        return finding, setup
    command = without(tuple(shlex.split(finding.command)), *features)
    return replace(finding, flags=shlex.join(bare.flags), command=shlex.join(command)), bare


def _with_own_output(finding: Finding, setup: Setup) -> Finding:
    """A draft quotes what `opt` prints. A row of format 1 or 2 holds only our reading of that."""
    if not finding.has_reprinted_output or setup.toolchain.version != finding.llvm:
        return finding
    return replace(finding, output=own_text(setup, finding.ir), build=setup.toolchain.build)


def write_export(finding: Finding, folder: Path, *, force: bool = False) -> list[Path]:
    if finding.culprit is not Culprit.LLVM or finding.is_held_back:
        raise ToolError(f"finding {finding.id} is not known to be LLVM's fault, so there is nothing to report")
    finding, setup = _without_idle_features(finding, setup_of(finding, releases.toolchain(finding.toolchain)))
    finding = _with_own_output(finding, setup)
    commands = plainest_stages(finding, setup)
    function = None if finding.oracle.takes_modules else function_of(finding)
    in_c = c_reproducer_of(finding, setup)
    texts: Files = {
        **lit_files(finding, setup, commands),
        "report.md": draft(finding, function, commands, explanation_of(finding, setup), in_c),
        **script_files(finding, setup),
        **(c_files(finding, in_c) if in_c else {}),
    }
    if "proof" in finding.evidence:
        texts["alive2.ll"] = finding.evidence["proof"]
    elif finding.witness and finding.witness != finding.ir:
        witness = parse_module(finding.witness).functions["f"]
        texts["alive2.ll"] = print_module([function_of(finding).renamed("src"), witness.renamed("tgt")], LATEST)
    files = {folder / name: text if isinstance(text, bytes) else text.encode() for name, text in texts.items()}
    for path, data in files.items():
        if not force and path.exists() and path.read_bytes() != data:
            raise ToolError(f"{path} is there already and differs; choose another folder, or give --force")
    folder.mkdir(parents=True, exist_ok=True)
    for path, data in files.items():
        write_whole(path, data)
        if path.suffix == ".sh":
            path.chmod(0o755)
    return list(files)
