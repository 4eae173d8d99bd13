"""What a fold asks about the code around an instruction."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reference.ir.function import Function, Instruction
from reference.ir.values import Const, Operand, Ref
from reference.optimizer.draft import Draft


class Splat(NamedTuple):
    """An `insertelement` at index 0, shuffled with a zero mask."""

    insert: Instruction
    shuffle: Instruction

    @property
    def scalar(self) -> Operand:
        return self.insert.operands[1]


class View(Draft):
    """`undefined_lanes` says whether a constant or mask with undef or poison lanes may match."""

    def __init__(self, function: Function, *, undefined_lanes: bool) -> None:
        super().__init__(function)
        self.undefined_lanes = undefined_lanes

    def made_by(self, value: Operand, op: str) -> Instruction | None:
        instruction = self.definitions.get(value.name) if isinstance(value, Ref) else None
        return instruction if instruction and instruction.op == op else None

    def has_one_use(self, instruction: Instruction) -> bool:
        return self.use_count(instruction.name) == 1

    def in_block_of(self, value: Operand, instruction: Instruction) -> bool:
        return isinstance(value, Ref) and self.block_of(value.name) == self.block_of(instruction.name)

    def common_lane(self, lanes: Sequence[int]) -> int | None:
        """The one value that a constant's lanes, or a mask's, all have."""
        values = {lane for lane in lanes if lane >= 0 or not self.undefined_lanes}
        return min(values) if len(values) == 1 and min(values) >= 0 else None

    def splat_value(self, value: Operand) -> int | None:
        return self.common_lane(value.lanes) if isinstance(value, Const) else None

    def built_splat(self, value: Operand) -> Splat | None:
        shuffle = self.made_by(value, "shufflevector")
        if not shuffle or self.common_lane(shuffle.indices) != 0:
            return None
        insert = self.made_by(shuffle.operands[0], "insertelement")
        return Splat(insert, shuffle) if insert and self.splat_value(insert.operands[2]) == 0 else None


def either_order(instruction: Instruction) -> Iterator[tuple[Operand, Operand]]:
    first, second = instruction.operands
    yield first, second
    yield second, first
