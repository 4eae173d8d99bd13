"""Name the frames of a crash's stack dump from the symbol table, which has the static functions too."""

import re
from contextlib import suppress

import numpy as np

from oracles.llvm.coverage.image import Image, NoCoverage
from oracles.setup import Setup
from oracles.symptom import Breakdown
from oracles.verdict import Verdict
from triage.locate.spectra import bare_name, image_for, is_helper

# A frame ends in its address in brackets in glibc's form, and has it third in LLVM's own.
_FRAME = re.compile(r"^\d+ +\S+ +0x([0-9a-f]+)|\[0x([0-9a-f]+)\]$", re.MULTILINE)
# The first frame has a name and an offset in both forms, which gives the address at which the binary was loaded.
_FIRST_FRAME = re.compile(r"PrintStackTrace\S*\+0x([0-9a-f]+)\)|PrintStackTrace\(.*\) \+ (\d+)")
_PRINT_STACK_TRACE = "_ZN4llvm3sys15PrintStackTraceE"
_REPORTERS = re.compile(r"Signal|report_?[fF]atal|llvm_unreachable|CannotYetSelect|[dD]iagnos|reportGISelFailure")
_FRAMES_OF_A_CAUSE = 2


def has_stack_dump(log: str) -> bool:
    return bool(_FIRST_FRAME.search(log) and _FRAME.search(log))


def frames_of(image: Image, verdict: Verdict) -> list[int]:
    """The addresses of the frames, from the top, without helpers and the code that reports the crash.

    It is empty where the stack does not show the fault: a verifier objects long after it, and a loop stops anywhere.
    """
    first = _FIRST_FRAME.search(verdict.output)
    addresses = [int(own or of_glibc, 16) for own, of_glibc in _FRAME.findall(verdict.output)]
    entry = next(image.addresses_of(_PRINT_STACK_TRACE), None)
    if verdict.symptom.breakdown in (Breakdown.NEVER_FINISHES, Breakdown.INVALID_IR):
        return []
    if not (first and addresses and entry):
        return []
    base = addresses[0] - entry - (int(first[1], 16) if first[1] else int(first[2]))
    frames = []
    for address in addresses:
        if image.code_start < address - base < image.code_start + image.code_size:
            function = function_at(image, address - base)
            name = bare_name(image.name(function))
            if "MachineVerifier" in name:
                return []
            if not is_helper(image, function) and not _REPORTERS.search(name):
                frames.append(address - base)
    return frames


def function_at(image: Image, frame: int) -> int:
    """A call that never returns may end its function, and then the frame's address lies just past that."""
    return int(image.functions_at(np.array([frame - 1], np.uint32))[0])


def top_frames(setup: Setup, verdict: Verdict) -> str:
    """The top of a crash's stack, as functions and offsets. One function can crash in several places."""
    if not verdict.is_breakdown:
        return ""
    with suppress(NoCoverage):
        image = image_for(setup)
        places = ((function_at(image, frame), frame) for frame in frames_of(image, verdict)[:_FRAMES_OF_A_CAUSE])
        return " ".join(f"{bare_name(image.name(each))}+{frame - image.starts[each]}" for each, frame in places)
    return ""


def top_symbols(setup: Setup, verdict: Verdict) -> list[str]:
    image = image_for(setup)
    return list(dict.fromkeys(image.base_symbol(function_at(image, each)) for each in frames_of(image, verdict)))
