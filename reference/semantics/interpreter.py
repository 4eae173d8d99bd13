"""Run a function on every path at once, on concrete arrays or on symbolic terms."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from reference.algebra.bits import Algebra, Bits
from reference.ir.control_flow import execution_order
from reference.ir.extents import Extent
from reference.ir.function import PLAIN, Attributes, Block, Function, Instruction, Range
from reference.ir.types import PTR, Type
from reference.ir.values import Const, Operand
from reference.semantics.floating import with_flags, without_classes
from reference.semantics.langref import LangRef
from reference.semantics.memory import Memory
from reference.semantics.operations import evaluate, undefined_when
from reference.semantics.readings import in_environment
from reference.semantics.values import Value, choose, constant_value, recut
from reference.semantics.vectors import step_vector

# An observer is called with each instruction, its result, whether it is reached, and the undefined behaviour so far.
Observer = Callable[[Instruction, Value | None, Bits, Bits], None]


class Pointee(NamedTuple):
    """The block behind a pointer argument. Arguments that alias share a `block`."""

    block: str
    extent: Extent
    contents: Value


Argument = Value | Pointee


class Call(NamedTuple):
    reached: Bits
    position: Bits
    callee: str
    types: tuple[Type, ...]
    arguments: list[Value]
    undefined_before: Bits


@dataclass
class Outcome:
    """What a run did.

    `undefined` is true where it had undefined behaviour, and `cut` where a loop ran past the bound, so that nothing is
    known. `result_again` is a second use of the result, which may differ from the first if it is undef.
    """

    undefined: Bits
    cut: Bits
    call_count: Bits
    result: Value | None = None
    result_again: Value | None = None
    memory: dict[str, Memory] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)


class _Path(NamedTuple):
    reached: Bits
    values: dict[str, Value]


def execute(
    function: Function,
    arguments: Sequence[Argument],
    algebra: Algebra,
    langref: LangRef,
    observer: Observer | None = None,
) -> Outcome:
    """Runs a function that has no scalable vectors. `retyping.at_vscale` makes one that has them fixed."""
    return _Run(function, algebra, in_environment(langref, function), observer).run(arguments)


class _Run:
    def __init__(self, function: Function, algebra: Algebra, langref: LangRef, observer: Observer | None) -> None:
        self.function, self.algebra, self.langref, self.observer = function, algebra, langref, observer
        no = algebra.truth(False)
        self.outcome = Outcome(no, no, algebra.constant(16, (0,)))
        self.blocks = {block.label: block for block in function.blocks}
        self.waiting: dict[str, list[_Path]] = {}
        self.reached = algebra.truth(True)
        self.values: dict[str, Value] = {}
        # The memory behind each pointer argument, and what the attributes forbid through it.
        self.memory: dict[str, Memory] = {}
        self.forbidden: dict[str, set[str]] = {}

    def run(self, arguments: Sequence[Argument]) -> Outcome:
        self._bind(arguments)
        order = {label: rank for rank, label in enumerate(execution_order(self.function))}
        self.waiting[self.function.blocks[0].label] = [_Path(self.reached, self.values)]
        spent: Counter[str] = Counter()
        while self.waiting:
            label = min(self.waiting, key=order.__getitem__)
            self.reached, self.values = _merge(self.waiting.pop(label))
            spent[label] += 1 if self.reached.fixed else self.algebra.undecided_visit_cost
            if spent[label] > self.algebra.visit_budget:
                self.outcome.cut |= self.reached
            else:
                self._visit(self.blocks[label])
        if self.outcome.result:
            self.outcome.result_again = self._reuse(self.outcome.result)
        return self.outcome

    def _bind(self, arguments: Sequence[Argument]) -> None:
        blocks = Counter(argument.block for argument in arguments if isinstance(argument, Pointee))
        for param, argument in zip(self.function.params, arguments, strict=True):
            if isinstance(argument, Pointee):
                # `initializes` says nothing of what another pointer reads, so it is checked where none aliases.
                attributes = param.attributes
                if blocks[argument.block] > 1:
                    attributes = attributes._replace(initializes=())
                self._bind_memory(param.name, attributes, argument)
            else:
                self.values[param.name] = self._apply_attributes(argument, param.attributes, param.type)

    def _bind_memory(self, name: str, attributes: Attributes, pointee: Pointee) -> None:
        if pointee.block not in self.outcome.memory:
            self.outcome.memory[pointee.block] = Memory(
                pointee.contents, pointee.extent, self.function.layout.big_endian
            )
        memory = self.memory[name] = self.outcome.memory[pointee.block]
        words = {*attributes.words, *self.function.attributes}
        self.forbidden[name] = {
            op
            for op, denied in (("load", "writeonly"), ("store", "readonly"))
            if denied in words or "readnone" in words
        }
        truth = self.algebra.truth
        self._undefined_if(truth(attributes.dereferenceable > memory.size))
        poison = Value(self.algebra.constant(8, (0,)), truth(True))
        for start, end in attributes.initializes:
            self._undefined_if(truth(end > memory.size))
            if end <= memory.size:
                memory.write(start, end - start, poison, truth(True))
        pointer = Value(self.algebra.constant(64, (0,)), truth(attributes.align > memory.extent.align), name)
        self.values[name] = self._apply_attributes(pointer, attributes, PTR)

    def _visit(self, block: Block) -> None:
        for instruction in block.instructions:
            if instruction.op == "phi":
                result: Value | None = self.values[instruction.name]
                if instruction.flags:
                    result = with_flags(instruction, self.values[instruction.name], self.langref)
            else:
                result = self._step(instruction, block.label)
            if result is not None:
                self.values[instruction.name] = result = self._apply_attributes(
                    result, instruction.attributes, instruction.type
                )
            if self.observer:
                self.observer(instruction, result, self.reached, self.outcome.undefined)

    def _step(self, instruction: Instruction, label: str) -> Value | None:
        op = instruction.op
        operands = [self._use(operand) for operand in instruction.operands]
        if instruction.operand_attributes:
            types = [operand.type for operand in instruction.operands]
            operands = list(map(self._apply_attributes, operands, instruction.operand_attributes, types))
        if op in ("br", "switch"):
            self._branch(instruction, operands, label)
        elif op == "ret":
            self._return(operands)
        elif op == "unreachable":
            self._undefined_if(self.algebra.truth(True))
        elif op == "assume":
            self._undefined_if(self._undef_or_poison(operands[0]) | ~operands[0].bits)
        elif op == "call":
            self._call(instruction, operands)
        elif op in ("load", "store"):
            return self._access(instruction, operands)
        elif op == "getelementptr":
            return self.memory[operands[0].block].step(instruction, *operands)
        elif op == "bitcast" and self.function.layout.big_endian:
            return recut(operands[0], instruction.operands[0].type.count, instruction.type.bits, big_endian=True)
        else:
            if op == "stepvector":
                return step_vector(self.algebra, instruction.type)
            if (undefined := undefined_when(instruction, operands)) is not None:
                self._undefined_if(undefined)
            return evaluate(instruction, operands, self.langref)
        return None

    def _use(self, operand: Operand) -> Value:
        if isinstance(operand, Const):
            return constant_value(self.algebra, operand)
        return self._reuse(self.values[operand.name])

    def _reuse(self, value: Value) -> Value:
        """Another use of the value, in which each undef is chosen afresh."""
        bits, poison = self.algebra.reuse((value.bits, value.poison))
        return value if bits is value.bits and poison is value.poison else Value(bits, poison, value.block)

    def _undef_or_poison(self, value: Value) -> Bits:
        """Whether some lane is poison, or may differ between two uses."""
        return (value.poison | value.bits.ne(self._reuse(value).bits)).any()

    def _apply_attributes(self, value: Value, attributes: Attributes, type_: Type) -> Value:
        """A value outside its range becomes poison, and one that breaks `noundef` is undefined behaviour."""
        if attributes is PLAIN:
            return value
        if attributes.range_metadata and self.langref.broken_range_is_undefined:
            self._undefined_if((self._outside(value, attributes.range_metadata) & ~value.poison).any())
        for ranges in (attributes.range_metadata, (attributes.range,) if attributes.range else ()):
            value = value._replace(poison=value.poison | self._outside(value, ranges))
        if attributes.nofpclass:
            value = without_classes(value, type_, attributes.nofpclass)
        if "noundef" in attributes.words:
            self._undefined_if(self._undef_or_poison(value))
        return value

    def _outside(self, value: Value, ranges: Sequence[Range]) -> Bits:
        outside = self.algebra.truth(bool(ranges))
        for low, high in ranges:
            outside &= ~(value.bits - low).ult(high - low)
        return outside

    def _undefined_if(self, condition: Bits) -> None:
        self.outcome.undefined |= self.reached & condition

    def _access(self, instruction: Instruction, operands: list[Value]) -> Value | None:
        pointer = operands[-1]
        memory, loaded = self.memory[pointer.block], None
        if instruction.op == "load":
            loaded, undefined = memory.load(instruction, pointer)
        else:
            undefined = memory.store(instruction, operands[0], pointer, self.reached)
        self._undefined_if(undefined | int(instruction.op in self.forbidden[pointer.block]))
        return loaded

    def _call(self, instruction: Instruction, operands: list[Value]) -> None:
        outcome = self.outcome
        types = tuple(operand.type for operand in instruction.operands)
        outcome.calls.append(
            Call(self.reached, outcome.call_count, instruction.callee, types, operands, outcome.undefined)
        )
        outcome.call_count += self.reached.resize(16)

    def _return(self, operands: list[Value]) -> None:
        self._undefined_if(self.algebra.truth("noreturn" in self.function.attributes))
        if not operands:
            return
        value = self._apply_attributes(operands[0], self.function.result_attributes, self.function.result)
        for param in self.function.params:
            if "returned" in param.attributes.words:
                passed = self.values[param.name]
                self._undefined_if((~passed.poison & ~value.poison & passed.bits.ne(value.bits)).any())
        earlier = self.outcome.result
        self.outcome.result = value if earlier is None else choose(self.reached, value, earlier)

    def _branch(self, instruction: Instruction, operands: list[Value], label: str) -> None:
        conditions = [self.algebra.truth(True)]
        if operands:
            tested = operands[0].bits
            self._undefined_if(self._undef_or_poison(operands[0]))
            if instruction.op == "br":
                conditions = [tested, ~tested]
            else:
                for case in operands[1:]:
                    conditions.append(tested.eq(case.bits))
                    conditions[0] &= ~conditions[-1]
        for successor, condition in zip(instruction.labels, conditions, strict=True):
            reached = self.reached & condition
            if not self.algebra.never(reached):
                values = dict(self.values)
                for phi in self.blocks[successor].instructions:
                    if phi.op == "phi":
                        values[phi.name] = self._use(phi.operands[phi.labels.index(label)])
                self.waiting.setdefault(successor, []).append(_Path(reached, values))


def _merge(paths: list[_Path]) -> _Path:
    """Joins the paths into a block. Each value becomes a choice by the path that was taken."""
    reached, values = paths[0]
    for other in paths[1:]:
        reached |= other.reached
        values = {
            name: choose(other.reached, other.values[name], value)
            for name, value in values.items()
            if name in other.values
        }
    return _Path(reached, values)
