"""Run a function on every path at once, on concrete arrays or on symbolic terms."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from reference.algebra.arrays import Arrays
from reference.algebra.bits import Algebra, Bits
from reference.errors import Unsupported
from reference.ir.accesses import MEMORY_OPS
from reference.ir.control_flow import execution_order
from reference.ir.function import PLAIN, Attributes, Block, Function, Instruction, Param, Range
from reference.ir.intrinsics import immediate
from reference.ir.types import Type
from reference.ir.values import Const, Operand
from reference.semantics.calls import call
from reference.semantics.exact_sums import ExactSums
from reference.semantics.floating import with_flags, without_classes
from reference.semantics.langref import LangRef
from reference.semantics.memory import Memory
from reference.semantics.operations import evaluate, undefined_when
from reference.semantics.readings import in_environment, may_be_rewritten
from reference.semantics.state import Outcome, Role, State, World
from reference.semantics.store import ORIGIN_BITS
from reference.semantics.values import Value, choose, constant_value, recut
from reference.semantics.vectors import step_vector

# An observer is called with each instruction, its result, whether it is reached, and the undefined behaviour so far.
Observer = Callable[[Instruction, Value | None, Bits, Bits], None]

LOOP_BOUND = "4 trips of a loop"


class Path(NamedTuple):
    """The inputs that take one way into a block, and the values that they arrive with."""

    reached: Bits
    values: dict[str, Value]


def execute(
    function: Function,
    arguments: Sequence[Value],
    algebra: Algebra,
    langref: LangRef,
    world: World,
    observer: Observer | None = None,
) -> Outcome:
    """Runs a function that has no scalable vectors. `retyping.at_vscale` makes one that has them fixed."""
    return Run(function, algebra, in_environment(langref, function), world, observer).run(arguments)


class Run(State):
    def __init__(
        self, function: Function, algebra: Algebra, langref: LangRef, world: World, observer: Observer | None
    ) -> None:
        super().__init__(function, algebra, world)
        self.langref, self.observer = langref, observer
        self.blocks = {block.label: block for block in function.blocks}
        self.waiting: dict[str, list[Path]] = {}
        self.values: dict[str, Value] = {}
        # Only concrete runs have long loops, and there an undef is the same at each use.
        self._constants: dict[Const, Value] = {}
        leaves_open = isinstance(algebra, Arrays) and algebra.mark_choices and may_be_rewritten(function)
        self._sums = ExactSums() if leaves_open else None

    @cached_property
    def memory(self) -> Memory:
        """Most functions never need it."""
        return Memory(self)

    def run(self, arguments: Sequence[Value]) -> Outcome:
        outcome = self.outcome
        self._bind(arguments)
        order = {label: rank for rank, label in enumerate(execution_order(self.function))}
        self.waiting[self.function.blocks[0].label] = [Path(self.reached, self.values)]
        budget = self.world.visits or self.algebra.visit_budget
        spent: Counter[str] = Counter()
        while self.waiting:
            label = min(self.waiting, key=order.__getitem__)
            self.reached, self.values = _merge(self.waiting.pop(label))
            if self.world.visits and spent[label] and not self._goes_on():
                continue
            spent[label] += 1 if self.reached.fixed else self.algebra.undecided_visit_cost
            if spent[label] > budget:
                self.cut_if(self.algebra.truth(True), LOOP_BOUND)
            else:
                self._visit(self.blocks[label])
        outcome.visits = max(spent.values())
        if outcome.result:
            outcome.result_again = self.reuse(outcome.result)
        if outcome.store and outcome.store.lost.fixed != 0:
            outcome.cut |= outcome.store.lost
            outcome.cuts.add("runs that follow no pointer from an integer or from the caller's memory")
        return outcome

    def visit_waiting(self, label: str) -> None:
        """Runs one block, on all the paths that wait for it."""
        self.reached, self.values = _merge(self.waiting.pop(label))
        self._visit(self.blocks[label])

    def _goes_on(self) -> bool:
        """Takes the inputs of which nothing more can be learnt out of a long loop."""
        ended = self.where_reached(self.outcome.undefined | self.outcome.cut)
        if ended.fixed == 0:
            return True
        self.reached &= ~ended
        return not self.algebra.never(self.reached)

    def _bind(self, arguments: Sequence[Value]) -> None:
        if self.world.shares_memory:
            self.memory.bind(arguments)
        for param, argument in zip(self.function.params, arguments, strict=True):
            value = self.memory.arguments[param.name] if param.type.kind == "ptr" else argument
            self.values[param.name] = self.with_attributes(value, param.attributes, param.type)

    def _visit(self, block: Block) -> None:
        for instruction in block.instructions:
            if instruction.op == "phi":
                result: Value | None = self.values[instruction.name]
                if self._sums:
                    self._sums.note(instruction, (), self.reached)
                if instruction.flags:
                    result = with_flags(instruction, self.values[instruction.name], self.langref)
            else:
                result = self.step(instruction, block.label)
            if result is not None:
                if instruction.attributes is not PLAIN:
                    loaded = instruction.op == "load"
                    result = self.with_attributes(result, instruction.attributes, instruction.type, loaded=loaded)
                if self.world.visits and result.poison.fixed is None:
                    result = Value(result.bits, self.where_reached(result.poison), result.origin)
                self.values[instruction.name] = result
            if self.observer:
                self.observer(instruction, result, self.reached, self.outcome.undefined)

    def apply(self, instruction: Instruction, operands: dict[str, Value]) -> Value | None:
        """Runs one instruction that touches no memory, on these values of the names that it uses."""
        self.values = operands
        self._visit(Block("", (instruction,)))
        return operands.get(instruction.name)

    def step(self, instruction: Instruction, label: str) -> Value | None:
        op = instruction.op
        operands = [self._use(operand) for operand in instruction.operands]
        if instruction.operand_attributes:
            types = [operand.type for operand in instruction.operands]
            operands = list(map(self.with_attributes, operands, instruction.operand_attributes, types))
        if self._sums:
            self._sums.note(instruction, operands, self.reached)
        if op in ("br", "switch"):
            self._branch(instruction, operands, label)
        elif op == "ret":
            self._return(operands)
        elif op == "unreachable":
            self.undefined_if(self.algebra.truth(True))
        elif op == "assume":
            self.undefined_if(self.undef_or_poison(operands[0]) | ~operands[0].bits)
        elif op == "call":
            return call(self, self.memory if self.outcome.store else None, instruction, operands)
        elif op == "get.vector.length":
            return self._vector_length(instruction, operands[0])
        elif op in MEMORY_OPS:
            return self.memory.step(instruction, operands)
        elif instruction.type.kind == "ptr":
            self._require_defined(instruction, operands)
            return self.memory.pointers.moved(instruction, operands, self.langref)
        elif op == "bitcast" and self.function.layout.big_endian:
            return recut(operands[0], instruction.operands[0].type.count, instruction.type.bits, big_endian=True)
        else:
            if op == "stepvector":
                return step_vector(self.algebra, instruction.type, self.langref)
            if op == "icmp" and operands[0].origin is not None:
                self.memory.pointers.compare(instruction, *operands)
            self._require_defined(instruction, operands)
            if self._sums and self._sums.decides(instruction):
                return self._sums.evaluate(instruction, operands, self.langref)
            return evaluate(instruction, operands, self.langref)
        return None

    def _vector_length(self, instruction: Instruction, left: Value) -> Value:
        """The machine may choose it. Ours shares the last two trips evenly, which is the choice that finds most."""
        if immediate(instruction, 2):
            raise Unsupported("a scalable vector length in a function without scalable vectors")
        wanted = left.bits.resize(max(left.bits.width, 64))
        most, bound = wanted.like(immediate(instruction, 1)), "one choice of vector lengths"
        if self.world.role is Role.TARGET:
            self.outcome.assumed.add(bound)
        else:
            self.cut_if(most.ult(wanted), bound)
        length = most.ult(wanted).choose(wanted.ult(most * 2).choose((wanted + 1).lshr(1), most), wanted)
        return Value(length.resize(32), left.poison)

    def _require_defined(self, instruction: Instruction, operands: list[Value]) -> None:
        in_target = self.world.role is Role.TARGET
        if (undefined := undefined_when(instruction, operands, in_target=in_target)) is not None:
            self.undefined_if(undefined)

    def _use(self, operand: Operand) -> Value:
        if not isinstance(operand, Const):
            return self.reuse(self.values[operand.name])
        if operand.type.kind != "ptr":
            if not self.world.visits:
                return constant_value(self.algebra, operand)
            if operand not in self._constants:
                self._constants[operand] = constant_value(self.algebra, operand)
            return self._constants[operand]
        value = constant_value(self.algebra, Const(operand.type, tuple(min(lane, 0) for lane in operand.lanes)))
        address = value.bits.resize(self.function.layout.pointer_bits)
        return Value(address, value.poison, self.algebra.constant(ORIGIN_BITS, (0,)))

    def with_attributes(self, value: Value, attributes: Attributes, type_: Type, *, loaded: bool = False) -> Value:
        """A value outside its range becomes poison, and one that breaks `noundef` is undefined behaviour."""
        if attributes is PLAIN:
            return value
        if type_.kind == "ptr":
            value = self.memory.pointers.with_attributes(value, attributes, aligned=not loaded)
        if attributes.range_metadata and self.langref.broken_range_is_undefined:
            self.undefined_if((self._outside(value, attributes.range_metadata) & ~value.poison).any())
        for ranges in (attributes.range_metadata, (attributes.range,) if attributes.range else ()):
            if ranges:
                value = value._replace(poison=value.poison | self._outside(value, ranges))
        if attributes.nofpclass:
            value = without_classes(value, type_, attributes.nofpclass)
        if "noundef" in attributes.words:
            self.undefined_if(self.undef_or_poison(value))
        return value

    def _outside(self, value: Value, ranges: Sequence[Range]) -> Bits:
        outside = self.algebra.truth(bool(ranges))
        for low, high in ranges:
            outside &= ~(value.bits - low).ult(high - low)
        return outside

    def _return(self, operands: list[Value]) -> None:
        self.undefined_if(self.algebra.truth("noreturn" in self.function.attributes))
        if self.outcome.store:
            self.memory.leave()
        if not operands:
            return
        value = self.with_attributes(operands[0], self.function.result_attributes, self.function.result)
        for param in self.function.params:
            if "returned" in param.attributes.words:
                value = self._as_returned(param, value)
        if value.origin is not None:
            self.memory.escape(value, self.algebra.truth(True))
        earlier = self.outcome.result
        self.outcome.result = value if earlier is None else choose(self.reached, value, earlier)

    def _as_returned(self, param: Param, result: Value) -> Value:
        """A caller may use the argument in place of the result, so the result is poison where the argument is."""
        passed = self.values[param.name]
        passed = recut(passed, param.type.count, result.bits.width, self.function.layout.big_endian)
        self.undefined_if((~passed.poison & ~result.poison & passed.bits.ne(result.bits)).any())
        return result._replace(poison=result.poison | passed.poison)

    def _branch(self, instruction: Instruction, operands: list[Value], label: str) -> None:
        conditions = [self.algebra.truth(True)]
        if operands:
            tested = operands[0].bits
            self.undefined_if(self.undef_or_poison(operands[0]))
            if getattr(tested, "loose", None) is not None:
                # A concrete run goes only one way, though another NaN or zero may go the other.
                self.cut_if(self.unsettled(operands[0]), "one choice of NaN")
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
                self.waiting.setdefault(successor, []).append(Path(reached, values))


def _merge(paths: list[Path]) -> Path:
    """Joins the paths into a block. Each value becomes a choice by the path that was taken."""
    reached, values = paths[0]
    for other in paths[1:]:
        reached |= other.reached
        values = {
            name: choose(other.reached, other.values[name], value)
            for name, value in values.items()
            if name in other.values
        }
    return Path(reached, values)
