"""Check qemu's widening multiply for IBM Z. Some releases read its first operand as a double, though it is a float."""

import re
import struct
from collections.abc import Callable
from functools import lru_cache

from oracles.llvm.assembly import as_module

# The forms with a register and with memory share the fault, so one probe stands for both.
_WIDENING_MULTIPLY = re.compile(r"\bmdebr?\b")
# A float lies in the top half of its register. These are 3.0 and 2.0, in that order, as 2.0 reads the same as a double.
_PROBE = (
    ".globl _start; _start: aghi %r15, -16",
    "llihh %r1, 0x4040; ldgr %f0, %r1; llihh %r1, 0x4000; ldgr %f2, %r1",
    "mdebr %f0, %f2; std %f0, 0(%r15)",
    "lghi %r2, 1; lgr %r3, %r15; lghi %r4, 8; svc 4",  # write
    "lghi %r2, 0; svc 1",  # exit
)


def miscomputed(listing: str, run_module: Callable[[str], bytes]) -> list[str]:
    """The instructions of a listing that this host's qemu gets wrong. `run_module` gives what a module prints."""
    used = _WIDENING_MULTIPLY.search(listing)
    return [used[0]] if used and not _is_right(run_module) else []


@lru_cache(maxsize=256)
def _is_right(run_module: Callable[[str], bytes]) -> bool:
    return run_module(as_module(_PROBE)) == struct.pack(">d", 6.0)
