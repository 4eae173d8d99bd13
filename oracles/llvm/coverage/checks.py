"""The conditional jumps of LLVM's functions, and the mutants in which one of them always goes the same way."""

from collections import Counter
from collections.abc import Container, Iterator
from itertools import pairwise
from typing import NamedTuple

from oracles.llvm.coverage.blocks import instructions_in_blocks
from oracles.llvm.coverage.image import Image

_NOP, _SHORT_JUMP, _NEAR_JUMP = b"\x90", b"\xeb", b"\xe9"


class Way(NamedTuple):
    """One of a check's two ways out of `block`. It `is_only_entry` if nothing else leads to its `target`."""

    block: int
    target: int
    other: int
    is_only_entry: bool

    def is_taken(self, path: Container[int]) -> bool:
        """Whether a case that ran these blocks is sure to have gone this way."""
        return self.block in path and (self.other not in path or (self.is_only_entry and self.target in path))

    def may_be_taken(self, path: Container[int]) -> bool:
        return self.block in path and (self.other not in path or self.target in path)


class Mutant(NamedTuple):
    """With `code` at the `address` of a check, that always goes the `kept` way. It stands for a forgotten condition."""

    address: int
    code: bytes
    kept: Way
    lost: Way


def mutants_in(image: Image, function: int) -> Iterator[Mutant]:
    """Two for each conditional jump. A check that the C++ compiler made a `cmov` or a `setcc` has none."""
    from iced_x86 import FlowControl

    in_blocks = list(instructions_in_blocks(image, function))
    instructions = [instruction for _, instruction in in_blocks]
    ending = (FlowControl.UNCONDITIONAL_BRANCH, FlowControl.INDIRECT_BRANCH, FlowControl.RETURN)
    entries = Counter(each.near_branch_target for each in instructions)
    entries.update(after.ip for before, after in pairwise(instructions) if before.flow_control not in ending)
    for (block, jump), (_, after) in pairwise(in_blocks):
        if not jump.is_jcc_short_or_near:
            continue
        taken = Way(block, jump.near_branch_target, after.ip, entries[jump.near_branch_target] == 1)
        fallen = Way(block, after.ip, jump.near_branch_target, entries[after.ip] == 1)
        end = image.offset_of(jump.next_ip)
        always = (
            _SHORT_JUMP + image.data[end - 1 : end] if jump.is_jcc_short else _NEAR_JUMP + image.data[end - 4 : end]
        )
        yield Mutant(jump.ip, _NOP * jump.len, fallen, taken)
        yield Mutant(jump.ip, always.rjust(jump.len, _NOP), taken, fallen)
