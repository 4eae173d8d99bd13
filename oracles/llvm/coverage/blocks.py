"""Where the basic blocks of LLVM's machine code begin. A block is known by its address in the image."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from oracles.llvm.coverage.image import NO_BLOCKS, Addresses, Image
from oracles.llvm.fetch import cache_folder

if TYPE_CHECKING:
    from iced_x86 import Instruction


@lru_cache(maxsize=64)
def blocks_in(image: Image, files: tuple[str, ...]) -> Addresses:
    """The blocks of these source files, in order."""
    parts = [_blocks_in_file(image, file) for file in dict.fromkeys(files)]
    return np.sort(np.concatenate([NO_BLOCKS, *parts]))


def _blocks_in_file(image: Image, file: str) -> Addresses:
    path = cache_folder() / "blocks" / image.digest / file
    if path.exists():
        return np.fromfile(path, np.uint32)
    starts = [start for function in image.functions_in(file) for start in block_starts(image, function)]
    blocks = np.array(starts, np.uint32)
    # A cache that cannot be written only costs time. The rename keeps other processes from reading half a file.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{file}.{os.getpid()}")
        partial.write_bytes(blocks.tobytes())
        partial.rename(path)
    return blocks


def instructions_of(image: Image, function: int) -> Iterator["Instruction"]:
    """Its machine instructions, less the padding."""
    from iced_x86 import Decoder, Mnemonic

    for instruction in Decoder(64, image.code(function), ip=int(image.starts[function])):
        if instruction.is_invalid:
            break
        if instruction.mnemonic not in (Mnemonic.NOP, Mnemonic.INT3):
            yield instruction


def block_starts(image: Image, function: int) -> set[int]:
    """A block begins at the entry, at a branch's target, and after a branch, where a switch has its cases too."""
    from iced_x86 import FlowControl

    branches = (FlowControl.CONDITIONAL_BRANCH, FlowControl.UNCONDITIONAL_BRANCH)
    continuing = (FlowControl.NEXT, FlowControl.CALL, FlowControl.INDIRECT_CALL)
    starts, targets, instructions = set(), set(), set()
    after_branch = True
    for instruction in instructions_of(image, function):
        instructions.add(instruction.ip)
        if after_branch:
            starts.add(instruction.ip)
        flow = instruction.flow_control
        after_branch = flow not in continuing
        if flow in branches:
            targets.add(instruction.near_branch_target)
    # A breakpoint inside an instruction would corrupt it, so a target counts only if it was decoded.
    return starts | (targets & instructions)


def instructions_in_blocks(image: Image, function: int) -> Iterator[tuple[int, "Instruction"]]:
    """Each of its instructions, after the block that holds it."""
    starts, block = block_starts(image, function), 0
    for instruction in instructions_of(image, function):
        block = instruction.ip if instruction.ip in starts else block
        yield block, instruction
