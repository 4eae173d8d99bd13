"""Choose the targets and passes that run the code of a focus."""

from dataclasses import replace

from fuzz.campaign.focus.functions import Focus
from oracles.errors import ToolError
from oracles.llvm.coverage.components import files_of, passes_with
from oracles.llvm.coverage.image import Image, NoCoverage, image_of
from oracles.setup import Setup
from oracles.targets.target import Tool

_WHOLE_PIPELINE = "default<O2>"


def setups_that_run(focus: Focus, plain: list[Setup]) -> list[Setup]:
    """`plain` has one setup for each target of a toolchain. Code of no known component may run in any of them."""
    try:
        images = {setup: image_of(setup.program) for setup in plain}
    except NoCoverage:
        return plain
    _check_patterns(focus, plain[0].toolchain.version, list(dict.fromkeys(images.values())))
    chosen: list[Setup] = []
    for setup, image in images.items():
        files = focus.files(image)
        if setup.tool is Tool.OPT:
            chosen += [each for name in passes_with(files) for each in _pipelines(setup, name)]
        elif not files.isdisjoint(files_of(image, setup.component)):
            chosen.append(setup)
    whole = [each for setup in plain if setup.tool is Tool.OPT for each in _pipelines(setup, _WHOLE_PIPELINE)[:1]]
    return chosen or [*plain, *whole]


def _check_patterns(focus: Focus, version: str, images: list[Image]) -> None:
    for pattern in focus.patterns:
        if not any(Focus((pattern,)).functions(image) for image in images):
            raise ToolError(
                f"--focus {pattern!r} matches no function and no source file of LLVM {version};"
                " a function that was inlined has no name, so give its caller or its file"
            )


def _pipelines(setup: Setup, name: str) -> list[Setup]:
    """The pass with each triple that campaigns give it."""
    alone = (f"-passes={name}",)
    flag_sets = [flags for flags in setup.target.variations if flags[:1] == alone] or [alone]
    setups = [replace(setup, flags=flags) for flags in flag_sets]
    return [each for each in setups if not each.refusal()]
