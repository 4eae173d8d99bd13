"""What the folders of LLVM's tree say of a file: which back end or which pass it is for."""

import re
from itertools import product

from oracles.modules.run_lines import RunLine
from oracles.targets.aarch64 import AARCH64, AARCH64_GISEL
from oracles.targets.aarch64_sve import AARCH64_SVE
from oracles.targets.opt import OPT
from oracles.targets.table import BACK_ENDS
from oracles.targets.target import BackEnd

_VARIANTS = ((AARCH64_GISEL, re.compile("GISel|GlobalISel")), (AARCH64_SVE, re.compile(r"SVE|\bsve")))
# Each way to join the words of a folder's name is tried. No pass that we judge has more.
_MOST_WORDS = 5


def back_ends_in(folder: str, path: str) -> list[BackEnd]:
    """The plainest of our targets for the back end that has this folder, then those that the path asks for."""
    plainest = [each for each in BACK_ENDS.values() if each.upstream_name.replace("-", "") == folder][:1]
    if plainest != [AARCH64]:
        return plainest
    return [*plainest, *(variant for variant, sign in _VARIANTS if sign.search(path))]


def implied_run_line(path: str, module: str) -> str:
    """A RUN line for a test whose own are not shown, if its folder names a back end or a pass."""
    if (folder := re.match(r"test/CodeGen/(\w+)/", path)) and folder[1] != "Generic":
        ours = back_ends_in(folder[1], path)
        if len(ours) > 1:
            return f"; RUN: llc {' '.join(ours[-1].flags)}\n"
        return f"; RUN: llc -mtriple={ours[0].triple if ours else folder[1].lower()}\n"
    if (folder := re.match(r"test/Transforms/(\w+)/(\w*)", path)) and (name := _pass_for(folder[1])):
        ours = [] if "target triple" in module else back_ends_in(folder[2], path)
        return f"; RUN: opt -passes={name}" + (f" -mtriple={ours[0].triple}\n" if ours else "\n")
    return ""


def _pass_for(folder: str) -> str:
    """The known pass that is spelt with the folder's words, or with their initials."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z][a-z0-9]+", folder)][:_MOST_WORDS]
    spellings = product(*((word, f"-{word}") for word in words))
    names = [*("".join(each).lstrip("-") for each in spellings), "".join(word[0] for word in words)]
    return next((name for name in names if RunLine(OPT.name, (f"-passes={name}",)).judges_values), "")
