"""Choose the targets and passes that run the code of a focus."""

import re
from dataclasses import replace

from fuzz.campaign.focus.aim import aim_in
from fuzz.campaign.focus.functions import functions_matching
from fuzz.campaign.request import Request
from oracles.errors import ToolError
from oracles.llvm.coverage.components import passes_with
from oracles.llvm.coverage.image import Image, NoCoverage, image_of
from oracles.setup import Setup
from oracles.targets.target import Tool

_WHOLE_PIPELINE = "default<O2>"
# The tests of one pass mostly differ in little, and each set of flags takes its share of the time. Not measured.
_MOST_RUN_LINES = 4


def setups_that_run(request: Request, plain: list[Setup]) -> list[Setup]:
    """`plain` has one setup for each target of a toolchain.

    Passes that only the patch's tests name are added. Code that neither they nor a component hold is run in every way.
    """
    focus, toolchain = request.focus, plain[0].toolchain
    files = {changed.file for changed in focus.changed}
    try:
        _check_patterns(focus.patterns, toolchain.version, {image_of(setup.program) for setup in plain})
        files.update(*(aim_in(request, setup).files for setup in plain))
    except NoCoverage:
        if focus.patterns:
            return plain
    chosen: list[Setup] = []
    for setup in plain:
        if setup.tool is Tool.OPT:
            chosen += [each for name in passes_with(files) for each in _pipelines(setup, name)]
        elif any(map(re.compile(setup.component.sources).match, files)) or setup.target.name in request.patch.back_ends:
            chosen.append(setup)
    whole = [each for setup in plain if setup.tool is Tool.OPT for each in _pipelines(setup, _WHOLE_PIPELINE)[:1]]
    covered = {(setup.target, setup.component) for setup in chosen}
    further = [each for each in _as_tested(request, plain) if (each.target, each.component) not in covered]
    return [*chosen, *further[:_MOST_RUN_LINES]] or [*plain, *whole]


def _as_tested(request: Request, plain: list[Setup]) -> list[Setup]:
    lines = dict.fromkeys(line for file in request.patch_files for line in file.judged_run_lines())
    setups = (replace(setup, flags=line.flags) for line in lines for setup in plain if setup.target.name == line.target)
    return [each for each in setups if not each.refusal()]


def _check_patterns(patterns: tuple[str, ...], version: str, images: set[Image]) -> None:
    for pattern in patterns:
        if not any(functions_matching(image, pattern) for image in images):
            raise ToolError(
                f"--focus {pattern!r} matches no function and no source file of LLVM {version};"
                " a function that was inlined has no name, so give its caller or its file"
            )


def _pipelines(setup: Setup, name: str) -> list[Setup]:
    """The pass with each triple that campaigns give it."""
    alone = (f"-passes={name}",)
    flag_sets = [flags for flags in setup.target.variations if flags[:1] == alone] or [alone]
    if setup.flags == alone:
        flag_sets = [alone, *flag_sets]
    setups = [replace(setup, flags=flags) for flags in dict.fromkeys(flag_sets)]
    return [each for each in setups if not each.refusal()]
