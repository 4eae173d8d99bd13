"""The parts that an idiom about memory is written with."""

from functools import cached_property

from fuzz.generate.idioms.operands import Operands
from fuzz.generate.term import Term
from reference.ir.function import PLAIN, Attributes, Global, Instruction
from reference.ir.opcodes import GEP_FLAGS
from reference.ir.types import I8, I32, I64, PTR, VOID, Type, integer, unpadded
from reference.ir.values import Operand, Ref, splat
from reference.syntax.dialect import has_opcode

_STRIDES = (I8, I8, integer(16), I32, I32, I64, Type("bytes", 96))


class Pointers(Operands):
    """`p` and `q` are pointer arguments, and `i` and `j` are indices. The idiom's type has lanes of whole bytes."""

    @cached_property
    def p(self) -> Ref:
        return self.pointer_argument()

    @cached_property
    def q(self) -> Ref:
        return self.pointer_argument()

    @cached_property
    def i(self) -> Term:
        return self.index()

    @cached_property
    def j(self) -> Term:
        return self.index()

    @property
    def size(self) -> int:
        return self.type.total_bits // 8

    def add(self, op: str, type_: Type, *operands: Operand, **fields: object) -> Ref:
        return self.expressions.builder.add(op, type_, *operands, **fields)

    def term(self, op: str, type_: Type, *operands: Operand, **fields: object) -> Term:
        return self.expressions.term(self.add(op, type_, *operands, **fields))

    def fixed(self, type_: Type, number: int) -> Term:
        return Term(self.expressions.builder, splat(type_, number))

    def pointer_argument(self) -> Ref:
        builder = self.expressions.builder
        made = builder.param(PTR)
        promises = (Attributes(("nonnull",)), Attributes(("noalias",)), Attributes(dereferenceable=2 * self.size))
        if self.choices.chance(0.25):
            builder.params[-1] = builder.params[-1]._replace(attributes=self.choices.pick(promises))
        return made

    def index(self) -> Term:
        small = self.fixed(I64, self.choices.between(-2, 4))
        if self.choices.chance(0.3):
            return small
        free = self.expressions.param(self.choices.one_of(I64, I64, I64, I32, I8))
        wide = self.extend(free, 64)
        return self.either(
            lambda: free,
            lambda: wide,
            lambda: wide.op(self.any_word("add add sub mul or and"), small),
            lambda: wide.op(self.any_word("shl lshr ashr sdiv udiv"), self.choices.between(1, 4)),
            lambda: -wide,
        )

    def at(self, base: Operand, index: Term | int, stride: Type | None = None) -> Ref:
        """A `getelementptr`, which is a vector if the base or the index is one."""
        offset = index.operand if isinstance(index, Term) else splat(I64, index)
        dialect = self.expressions.swarm.dialect
        wanted = self.choices.one_of((), ("inbounds",), ("inbounds",), ("nusw",), ("nuw",), ("inbounds", "nuw"))
        flags = tuple(each for each in GEP_FLAGS if each in wanted and has_opcode(dialect, f"getelementptr {each}"))
        type_ = PTR.with_lanes(offset.type.lanes or base.type.lanes)
        return self.add("getelementptr", type_, base, offset, element=unpadded(stride or self.stride), flags=flags)

    @cached_property
    def stride(self) -> Type:
        return self.choices.pick(_STRIDES)

    def derived(self, base: Operand, depth: int = 2) -> Operand:
        """The base, or a pointer into the same object."""
        shape = self.any_word("same step step step other select") if depth else "same"
        if shape == "same":
            return base
        inner = self.derived(base, depth - 1)
        if shape == "select":
            return self.chosen(inner, self.derived(base, depth - 1))
        index = self.either(lambda: self.i, lambda: self.j, self.index)
        return self.at(inner, index, self.choices.pick(_STRIDES) if shape == "other" else None)

    def condition(self) -> Term:
        return self.expressions.leaf(integer(1))

    def chosen(self, first: Operand, second: Operand) -> Ref:
        return self.add("select", first.type, self.condition().operand, first, second)

    def compare(self, left: Operand, right: Operand) -> Term:
        return self.term("icmp", left.type.with_bits(1), left, right, predicate=self.pick("eq", self.predicate()))

    def address(self, pointer: Operand) -> Term:
        return self.term("ptrtoint", pointer.type.with_bits(self.pick(64, 64, 32, 128)), pointer)

    def load(self, pointer: Operand, type_: Type | None = None) -> Term:
        return self.term("load", type_ or self.type, pointer, attributes=PLAIN._replace(align=1))

    def store(self, value: Term, pointer: Operand) -> None:
        self.add("store", VOID, value.operand, pointer, attributes=PLAIN._replace(align=1))

    def part(self) -> Type:
        """A type of whole bytes that is no larger than the idiom's."""
        options = (self.type, self.type.scalar, I8, self.expressions.recut(self.type), integer(self.type.total_bits))
        return self.choices.pick([each for each in options if each.bits % 8 == 0 and each.bits <= 128])

    def slot(self) -> Ref:
        """An `alloca` for two values of the idiom's type. It must be made in the entry block."""
        element = Type("bytes", 16 * self.size)
        return self.add("alloca", PTR, element=element, attributes=PLAIN._replace(align=self.pick(1, 4, 16)))

    def table(self, element: Type, length: int) -> Ref:
        """A global constant. Its name follows from its content, so that any functions can share a module."""
        few = [self.expressions.numbers.any(element.bits) & element.ones for _ in range(self.choices.between(1, 4))]
        lanes = self.choices.some(few, length)
        name = f"table.{element.bits}.{'.'.join(f'{lane:x}' for lane in lanes)}"
        builder = self.expressions.builder
        variable = Global(name, element, length, lanes, element.bits // 8, constant=True)
        made = Instruction(builder.name(), "global", PTR, variable=variable)
        builder.blocks["entry"].insert(0, made)
        return made.ref
