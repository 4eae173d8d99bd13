"""Expressions that are drawn once and then written out several times, for each lane or member of a group."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from fuzz.generate.loops.kernel import DOUBLE, FLOAT, I16, Kernel, cast_between
from reference.ir.opcodes import OPCODES, SHIFTS, Shape
from reference.ir.types import I1, I8, I32, I64, Type, integer
from reference.ir.values import POISON, Const, Operand, filled, splat
from reference.syntax.dialect import has_opcode

_COMMON = ("add", "add", "add", "sub", "sub", "mul", "mul", "and", "or", "xor", *SHIFTS, "cast", "cast", "select")
_RARE = (
    *("udiv", "sdiv", "urem", "srem", "smin", "smax", "umin", "umax", "abs", "abs", "fshl", "fshr", "freeze"),
    *("uadd.sat", "sadd.sat", "usub.sat", "ssub.sat", "ctpop", "ctlz", "cttz", "bswap", "bitreverse", "scmp"),
    *("promoted", "promoted", "promoted", "promoted", "extreme", "extreme", "flag", "flag", "bitcast", "overflow"),
    *("bits", "odd"),
)
_COMMON_FLOAT = ("fadd", "fadd", "fsub", "fmul", "fmul", "cast")
_RARE_FLOAT = (
    *("fdiv", "fneg", "fneg", "fabs", "fmuladd", "fmuladd", "fma", "sqrt", "minnum", "maxnum", "minimum", "maximum"),
    *("copysign", "floor", "select", "select", "extreme", "freeze", "bitcast", "frem"),
)
INTEGER_PREDICATES = ("eq", "eq", "ne", "ult", "ugt", "slt", "slt", "sgt", "sgt", "ule", "uge", "sle", "sge")
FLOAT_PREDICATES = ("olt", "olt", "ogt", "ogt", "ole", "oge", "oeq", "une", "ult", "ugt", "uno", "ord")
_FLOAT_FAMILIES = (("fadd", "fsub", "fadd", "fsub", "fmul", "fdiv"), ("minnum", "maxnum"), ("fma", "fmuladd"))
_SIBLINGS = {op: opcode.siblings for op, opcode in OPCODES.items() if opcode.siblings}
_SIBLINGS |= {op: family for family in _FLOAT_FAMILIES for op in family}
_INTERCHANGEABLE = ("add", "sub", "mul", "and", "or", "xor", "shl")
_ROOMIER = {8: (I16, I32, I32), 16: (I32, I32, I64), 32: (I64,)}


class Tree(NamedTuple):
    """Beside opcodes, `op` may be `input`, which varies from lane to lane, or `fixed`, which stands for `value`."""

    op: str
    type: Type
    children: tuple[Tree, ...] = ()
    flags: tuple[str, ...] = ()
    predicate: str = ""
    value: Operand | None = None
    # It tells two inputs of one type apart.
    name: str = ""


class Trees:
    """Draws trees from a few operations. Divisors and shift amounts are mostly kept in range."""

    def __init__(self, kernel: Kernel, flag_input_rate: float = 0) -> None:
        """`flag_input_rate` is the probability that a condition is an input, and no comparison."""
        self._kernel, self._choices, self._flag_input_rate = kernel, kernel.choices, flag_input_rate
        choices = kernel.choices
        self._steps = {
            "int": (*choices.some(_COMMON, choices.between(2, 6)), *choices.some(_RARE, choices.below(3))),
            "float": (*choices.some(_COMMON_FLOAT, 3), *choices.some(_RARE_FLOAT, choices.below(3))),
        }
        self._drawn: list[Tree] = []

    def input(self, type_: Type) -> Tree:
        return Tree("input", type_, name=self._kernel.name())

    def draw(self, type_: Type, depth: int) -> Tree:
        if type_ == I1:
            return self.condition(depth)
        alike = [each for each in self._drawn if each.type == type_]
        if alike and self._choices.chance(0.15):
            return self._choices.pick(alike)
        tree = self._step(type_, depth - 1) if depth > 0 else self.input(type_)
        self._drawn.append(tree)
        return tree

    def forget(self) -> None:
        """Later trees share no part with the earlier ones."""
        self._drawn.clear()

    def condition(self, depth: int) -> Tree:
        choices = self._choices
        if depth > 0 and choices.chance(max(self._flag_input_rate, 0.25)):
            left, right = self.condition(depth - 1), self.condition(0)
            true, false = _number(I1, 1), _number(I1, 0)
            return choices.one_of(
                Tree(choices.one_of("and", "or", "xor"), I1, (left, right)),
                Tree("select", I1, (left, right, false)),
                Tree("select", I1, (left, true, right)),
                Tree("xor", I1, (left, true)),
            )
        if choices.chance(self._flag_input_rate):
            return self.input(I1)
        type_ = choices.pick(self._kernel.types)
        return self._compared(self.draw(type_, max(depth - 1, 0)), self._operand(type_, 0))

    def _compared(self, left: Tree, right: Tree) -> Tree:
        op, predicates = ("fcmp", FLOAT_PREDICATES) if left.type.kind == "float" else ("icmp", INTEGER_PREDICATES)
        return self._node(op, I1, left, right)._replace(predicate=self._choices.pick(predicates))

    def _node(self, op: str, type_: Type, *children: Tree) -> Tree:
        return Tree(op, type_, children, self._kernel.flags_for(op))

    def _operand(self, type_: Type, depth: int) -> Tree:
        if self._choices.chance(0.4):
            value = self._kernel.constant(type_) if self._choices.chance(0.7) else self._kernel.argument(type_)
            return Tree("fixed", type_, value=value)
        return self.draw(type_, self._choices.between(0, depth))

    def cast(self, tree: Tree, type_: Type, *, signed: bool) -> Tree:
        if tree.type == type_:
            return tree
        return self._node(cast_between(tree.type, type_, signed=signed), type_, tree)

    def _step(self, type_: Type, depth: int) -> Tree:
        choices = self._choices
        step = choices.pick(self._steps[type_.kind])
        signed = choices.chance(0.5)
        match step:
            case "cast":
                others = (FLOAT, DOUBLE, I32) if type_.kind == "float" else (I8, I16, I32, I64)
                other = choices.pick([each for each in (*others, *self._kernel.types) if each != type_])
                return self.cast(self.draw(other, depth), type_, signed=signed)
            case "flag":
                return self.cast(self.condition(depth), type_, signed=signed)
            case "select":
                arms = choices.shuffled([self.draw(type_, depth), self._operand(type_, depth)])
                return Tree("select", type_, (self.condition(depth), *arms))
            case "extreme":
                left, right = self.draw(type_, depth), self._operand(type_, depth)
                return Tree("select", type_, (self._compared(left, right), left, right))
            case "promoted":
                return self.promoted(type_, depth)
            case "bitcast" if type_.bits in (32, 64):
                other = type_._replace(kind="int" if type_.kind == "float" else "float")
                return Tree("bitcast", type_, (self.draw(other, depth),))
            case "bits":
                flags = self._node(choices.pick(_INTERCHANGEABLE[:6]), I1, self.condition(depth), self.condition(0))
                return self.cast(flags, type_, signed=signed)
            case "odd":
                return self.cast(self._around(type_, depth), type_, signed=signed)
            case "freeze":
                return Tree("freeze", type_, (self.draw(type_, depth),))
            case "overflow":
                op = f"{choices.pick('us')}{choices.one_of('add', 'sub', 'mul')}.with.overflow"
                pair = Tree(op, type_._replace(kind="pair"), (self.draw(type_, depth), self._operand(type_, 0)))
                return Tree("select", type_, (Tree("extractvalue", I1, (pair,)), _number(type_, -1), _first(pair)))
        if step not in OPCODES or not has_opcode(self._kernel.dialect, step) or (step == "bswap" and type_.bits % 16):
            step = "fadd" if type_.kind == "float" else "add"
        return self._applied(step, self.draw(type_, depth), depth)

    def _applied(self, op: str, first: Tree, depth: int) -> Tree:
        choices, type_ = self._choices, first.type
        rest = [self._operand(type_, depth) for _ in range(OPCODES[op].arity - 1)]
        if op in SHIFTS and choices.chance(0.9):
            masked = Tree("and", type_, (self.draw(type_, 0), _number(type_, type_.bits - 1)))
            rest = [masked if choices.chance(0.25) else _number(type_, choices.below(type_.bits))]
        elif OPCODES[op].divides and choices.chance(0.8):
            odd = Tree("or", type_, (self._operand(type_, 0), _number(type_, 1)))
            rest = [odd if choices.chance(0.5) else _number(type_, choices.one_of(2, 3, 4, 7, 8, 10, -3))]
        elif op in ("sub", "fsub") and choices.chance(0.3):
            return self._node(op, type_, rest[0], first)
        return self._node(op, type_, first, *rest)

    def _around(self, type_: Type, depth: int) -> Tree:
        """An operation at a width that no array has."""
        odd = integer(self._choices.one_of(2, 4, 7, 12, 24, 33, 128))
        sides = [self.cast(self.draw(type_, each), odd, signed=self._choices.chance(0.5)) for each in (depth, 0)]
        return self._node(self._choices.pick(_INTERCHANGEABLE[:6]), odd, *sides)

    def promoted(self, type_: Type, depth: int) -> Tree:
        """C computes on narrow numbers in wider ones, and both vectorizers work out how few bits would do."""
        choices = self._choices
        wide = choices.pick(_ROOMIER.get(type_.bits, (type_,)))
        narrow = type_ if wide != type_ else choices.one_of(I8, I16, I32)
        signed = choices.chance(0.5)

        def widened(levels: int) -> Tree:
            if not levels:
                return self.cast(self.draw(narrow, 0), wide, signed=signed != choices.chance(0.15))
            op = choices.one_of(*_INTERCHANGEABLE, "lshr", "ashr", "abs", "smin", "umax", "udiv", "sdiv", "urem")
            first = widened(levels - 1)
            if not has_opcode(self._kernel.dialect, op):
                return first
            if op in _INTERCHANGEABLE[:6] and choices.chance(0.6):
                return self._node(op, wide, first, widened(choices.below(levels)))
            if op == "abs":
                return self._node(op, wide, first)
            number = choices.between(1, narrow.bits) if op in SHIFTS else choices.one_of(1, 3, 127, 255, narrow.ones)
            return self._node(op, wide, first, _number(wide, number))

        result = widened(choices.between(1, depth + 2))
        if choices.chance(0.15):
            result = self.cast(result, integer(choices.one_of(4, 7, 12, 24)), signed=False)
        return self.cast(result, type_, signed=signed)


def _number(type_: Type, number: int) -> Tree:
    return Tree("fixed", type_, value=splat(type_, number))


def _first(pair: Tree) -> Tree:
    return Tree("extractvalue", pair.type.with_bits(pair.type.bits), (pair,))


class Writer:
    """Writes trees for one lane. With the probability `noise` a node differs from what the other lanes have.

    With `lanes`, each value is itself a vector, as it is when SLP vectorizes vector code again.
    """

    def __init__(self, kernel: Kernel, read: Callable[[Tree], Operand], noise: float = 0, lanes: int = 0) -> None:
        self._kernel, self._choices = kernel, kernel.choices
        self._read, self._noise, self._lanes = read, noise, lanes
        self._written: dict[Tree, Operand] = {}

    def write(self, tree: Tree) -> Operand:
        if tree not in self._written:
            self._written[tree] = self._new(self._varied(tree) if self._choices.chance(self._noise) else tree)
        return self._written[tree]

    def _new(self, tree: Tree) -> Operand:
        type_ = tree.type.with_lanes(self._lanes)
        if tree.op == "input":
            return self._read(tree)
        if isinstance(tree.value, Const):
            return filled(type_, self._nearby(tree.value))
        if tree.value:
            return self._kernel.argument(type_) if self._lanes else tree.value
        operands = [self.write(child) for child in tree.children]
        indices = (int(tree.type == I1),) if tree.op == "extractvalue" else ()
        return self._kernel.add(tree.op, type_, *operands, flags=tree.flags, predicate=tree.predicate, indices=indices)

    def _nearby(self, constant: Const) -> int:
        """Lanes differ in their constants far more often than in their operations."""
        number, type_ = constant.lanes[0], constant.type
        if type_ == I1 or not self._choices.chance(min(4 * self._noise, 0.6)):
            return number
        if type_.kind == "int" and number < type_.bits:
            return self._choices.between(min(number, 1), type_.bits - 1)
        return self._kernel.constant(type_).lanes[0]

    def _varied(self, tree: Tree) -> Tree:
        kernel, choices = self._kernel, self._choices
        if tree.type.kind == "pair":
            return tree
        options = [Tree("fixed", tree.type, value=kernel.constant(tree.type))]
        if "poison" in kernel.dialect and choices.chance(0.25):
            options.append(Tree("fixed", tree.type, value=filled(tree.type, POISON)))
        options += [child for child in tree.children[:2] if child.type == tree.type]
        if tree.op in OPCODES:
            options += self._other_operations(tree)
        elif tree.op == "select":
            condition, chosen, otherwise = tree.children
            options.append(tree._replace(children=(condition, otherwise, chosen)))
        elif tree.op == "input" and tree.type.kind == "int":
            options += [Tree(choices.pick(_INTERCHANGEABLE), tree.type, (tree, _number(tree.type, 1)))] * 2
        return choices.pick(options)

    def _other_operations(self, tree: Tree) -> list[Tree]:
        kernel, choices = self._kernel, self._choices
        options = [tree._replace(flags=() if tree.flags else kernel.flags_for(tree.op))]
        if len(tree.children) == 2 and tree.op not in SHIFTS and not OPCODES[tree.op].divides:
            options += [tree._replace(children=tree.children[::-1])] * 2
        if OPCODES[tree.op].form is Shape.COMPARE:
            predicates = FLOAT_PREDICATES if tree.op == "fcmp" else INTEGER_PREDICATES
            options += [tree._replace(predicate=each) for each in choices.some(predicates, 3)]
        others = list(choices.some(_SIBLINGS[tree.op], 3)) if tree.op in _SIBLINGS else []
        if tree.op in _INTERCHANGEABLE:
            others.append(choices.pick(_INTERCHANGEABLE[:6]))
        for op in others:
            if has_opcode(kernel.dialect, op) and op != "bswap":
                options.append(tree._replace(op=op, flags=kernel.flags_for(op)))
        return options
