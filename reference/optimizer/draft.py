"""A function that is being rewritten. Each edit costs only as much as it changes, however large the function is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from reference.ir.function import Block, Function, Instruction
from reference.ir.opcodes import EFFECTS
from reference.ir.values import Operand, Ref


class Draft:
    """Each original instruction has a numbered slot, which holds whatever has taken its place."""

    def __init__(self, function: Function) -> None:
        self._original = function
        self.params = {param.name: param for param in function.params}
        self.definitions: dict[str, Instruction] = {}
        self.slots: list[list[Instruction]] = []
        # The slots in which something may newly match, since their instructions or their operands have changed.
        self.touched: list[int] = []
        self._labels = [block.label for block in function.blocks for _ in block.instructions]
        self._slot_of: dict[str, int] = {}
        self._use_counts: Counter[str] = Counter()
        # This may also list slots that no longer use the value.
        self._users: defaultdict[str, set[int]] = defaultdict(set)
        self._serials: defaultdict[str, Iterator[int]] = defaultdict(count)
        self._reserved = {*self.params, *self._labels}
        for slot, instruction in enumerate(function.instructions()):
            self.slots.append([instruction])
            self._enter(instruction, slot)

    def function(self) -> Function:
        slots = iter(self.slots)
        blocks = tuple(
            Block(block.label, tuple(each for _ in block.instructions for each in next(slots)))
            for block in self._original.blocks
        )
        return self._original._replace(blocks=blocks)

    def use_count(self, name: str) -> int:
        return self._use_counts[name]

    def block_of(self, name: str) -> str | None:
        """None for an argument."""
        return self._labels[self._slot_of[name]] if name in self.definitions else None

    def fresh_name(self, stem: str) -> str:
        names = (f"{stem}{serial or ''}" for serial in self._serials[stem])
        return next(name for name in names if name not in self._slot_of and name not in self._reserved)

    def replace(self, old: Instruction, *new: Instruction) -> None:
        """`old` must have a name. If one of `new` is elsewhere in the function, it moves here."""
        for each in new:
            if each.name != old.name and each.name in self.definitions:
                self._take_out(self.definitions[each.name])
        slot = self._slot_of[old.name]
        place = self.slots[slot].index(old)
        self._take_out(old)
        self.slots[slot][place:place] = new
        for each in new:
            self._enter(each, slot)
        self.touched += [slot, *self._users[old.name]]
        self._remove_if_dead(old.operands)

    def substitute(self, old: Instruction, value: Operand) -> None:
        """Remove an instruction, and give its users the value in its place."""
        for slot in tuple(self._users[old.name]):
            for place, user in enumerate(self.slots[slot]):
                self._leave(user)
                operands = tuple(value if operand == old.ref else operand for operand in user.operands)
                self.slots[slot][place] = user._replace(operands=operands)
                self._enter(self.slots[slot][place], slot)
        self.replace(old)

    def _enter(self, instruction: Instruction, slot: int) -> None:
        if instruction.name:
            self.definitions[instruction.name] = instruction
            self._slot_of[instruction.name] = slot
        for name in _names(instruction.operands):
            self._use_counts[name] += 1
            self._users[name].add(slot)

    def _leave(self, instruction: Instruction) -> None:
        self.definitions.pop(instruction.name, None)
        self._use_counts.subtract(_names(instruction.operands))

    def _take_out(self, instruction: Instruction) -> None:
        self.slots[self._slot_of[instruction.name]].remove(instruction)
        self._leave(instruction)

    def _remove_if_dead(self, operands: Iterable[Operand]) -> None:
        waiting = _names(operands)
        while waiting:
            instruction = self.definitions.get(waiting.pop())
            if instruction and not self._use_counts[instruction.name] and instruction.op not in EFFECTS:
                self._take_out(instruction)
                waiting += _names(instruction.operands)


def _names(operands: Iterable[Operand]) -> list[str]:
    return [operand.name for operand in operands if isinstance(operand, Ref)]
