"""Prefer a build that has its symbols."""

import platform
from contextlib import suppress

from oracles.errors import ToolError
from oracles.llvm import releases
from oracles.llvm.coverage.image import NoCoverage, image_of
from oracles.llvm.fetch import fetch
from oracles.llvm.toolchain import Toolchain


def traceable(toolchain: Toolchain) -> Toolchain:
    """The fetched build in place of a stripped one, if the user named a release and not a folder."""
    if not toolchain.name.isdigit() or platform.machine() != "x86_64":
        return toolchain
    try:
        image_of(toolchain.opt)
    except NoCoverage:
        # Offline, the installed build is still better than none.
        with suppress(ToolError, NoCoverage):
            fetched = releases.toolchain(str(fetch("llvm-tools", toolchain.major, "")))
            image_of(fetched.opt)
            return fetched
    return toolchain
