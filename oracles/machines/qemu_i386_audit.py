"""Check qemu's masked loads for x86. Some releases read the lanes that the mask leaves out, and trap on them."""

import re
from collections.abc import Callable
from functools import lru_cache

from oracles.llvm.assembly import as_module

# A store has a register for its first operand. All the loads share the fault, so one probe stands for them.
_MASKED_LOAD = re.compile(r"\b(vp?maskmov(?:ps|pd|d|q))\s+(?!\s|%[xy]mm)")
# No lane is enabled, so the null pointer must not be followed.
_PROBE = (
    ".globl _start; _start: xorl %eax, %eax; vxorps %xmm0, %xmm0, %xmm0",
    "vmaskmovps (%eax), %xmm0, %xmm0",
    "pushl $1; movl $1, %ebx; movl %esp, %ecx; movl $1, %edx; movl $4, %eax; int $0x80",  # write
    "movl $0, %ebx; movl $1, %eax; int $0x80",  # exit
)


def miscomputed(listing: str, run_module: Callable[[str], bytes]) -> list[str]:
    """The instructions of a listing that this host's qemu gets wrong. `run_module` gives what a module prints."""
    used = sorted(set(_MASKED_LOAD.findall(listing)))
    return used if used and not _is_right(run_module) else []


@lru_cache(maxsize=256)
def _is_right(run_module: Callable[[str], bytes]) -> bool:
    return run_module(as_module(_PROBE)) == b"\x01"
