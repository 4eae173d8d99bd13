"""Number the values of many functions, so that what they share is computed once and what is alike together."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

import numpy as np

from reference.algebra.arrays import Array, ArrayBits
from reference.errors import Unsupported
from reference.ir.data_layout import DataLayout
from reference.ir.function import PLAIN, Attributes, Function, Instruction, Param
from reference.ir.intrinsics import INTRINSICS
from reference.ir.opcodes import OPCODES
from reference.ir.types import VOID, Type
from reference.ir.values import POISON, UNDEF, Const, Operand, Ref
from reference.refinement.bulk.table import Table
from reference.refinement.samples import Samples
from reference.semantics.interpreter import Run
from reference.semantics.langref import LangRef
from reference.semantics.state import Role, World

# Past this many rows a graph should be evaluated, which keeps its table under 50 MB. Not measured for speed.
_MOST_ROWS = 20_000
_WIDEST = 64
_MOVING_LANES = ("select", "freeze", "bitcast", "extractelement", "insertelement", "shufflevector", "extractvalue")
_KNOWN_OPS = frozenset({*OPCODES, *INTRINSICS, *_MOVING_LANES, "assume", "call", "ret"}) - {"get.vector.length"}
_KNOWN_WORDS = frozenset({"noundef", "zeroext", "signext"})


class Observed(NamedTuple):
    """What a caller can see of one function, by the rows of a graph."""

    # The arguments of its calls and then its result, each by its first row and its lanes.
    values: tuple[tuple[int, int], ...]
    # The callees in order, each with the flags of its call.
    calls: tuple[object, ...]
    # The first rows of the values that may have undefined behaviour.
    hazards: tuple[int, ...]


class Arguments(NamedTuple):
    samples: Samples
    rows: dict[str, int]
    hazards: tuple[int, ...]


class _Step(NamedTuple):
    """An instruction as the graph takes it. An operand is a name, or the row of a constant."""

    name: str
    operands: tuple[str | int, ...]
    # It is None for a call or a `ret`, whose operands are observed.
    shape: int | None
    lanes: tuple[int, ...]
    may_be_undefined: bool
    call: object


def is_straight(function: Function) -> bool:
    """Whether a graph can take the function: one block, and no pointer, scalable vector or lane of over 64 bits."""
    return _has_plain_header(function) and all(map(_is_plain, function.blocks[0].instructions))


def _has_plain_header(function: Function) -> bool:
    if len(function.blocks) > 1 or any(not word.startswith('"target-') for word in function.attributes):
        return False
    return all(_fits(param.type) and _KNOWN_WORDS.issuperset(param.attributes.words) for param in function.params)


def _fits(type_: Type) -> bool:
    return type_.kind != "ptr" and not type_.scalable and _width(type_) <= _WIDEST


def _width(type_: Type) -> int:
    return type_.bits + (type_.kind == "pair")


def _is_plain(each: Instruction) -> bool:
    if each.op not in _KNOWN_OPS or (
        each.op == "call" and (each.name or any(a != PLAIN for a in each.operand_attributes))
    ):
        return False
    return _fits(each.type) and all(_fits(operand.type) for operand in each.operands)


class Graph:
    """Each value is known by its first row in the table that `run` gives. `draw` gives a function its inputs."""

    def __init__(self, langref: LangRef, inputs: int, draw: Callable[[Function], Samples], *, big_endian: bool) -> None:
        self._langref, self._inputs, self._draw = langref, inputs, draw
        self._rows = 0
        # The interpreter runs each instruction as if it stood in this.
        self._frame = Function("", (), VOID, (), layout=DataLayout(big_endian))
        self._steps: dict[Instruction, _Step | None] = {}
        self._shapes: dict[Instruction, int] = {}
        self._constants: dict[Const, int] = {}
        self._nodes: dict[tuple[int, ...], int] = {}
        self._depths: dict[int, int] = {}
        self._groups: defaultdict[tuple[int, int], list[tuple[int, ...]]] = defaultdict(list)
        self._drawn: list[tuple[int, Array, Array]] = []
        self._last: tuple[tuple[Param, ...], Arguments] | None = None

    @property
    def is_full(self) -> bool:
        return self._rows > _MOST_ROWS

    def arguments(self, function: Function) -> Arguments | None:
        """Inputs for the function. Those that follow it with the same arguments, as its variants do, share them."""
        if self._last and self._last[0] is function.params and len(function.blocks) == 1 and not function.attributes:
            return self._last[1]
        if not is_straight(function):
            return None
        samples, rows, hazards = self._draw(function), dict[str, int](), list[int]()
        for param, lanes, poison in zip(function.params, samples.lanes, samples.poison, strict=True):
            row = self._new_rows(len(lanes), 0)
            self._drawn.append((row, lanes, poison))
            rows[param.name] = self._with_attributes(row, param.type, param.attributes, hazards)
        self._last = function.params, Arguments(samples, rows, tuple(hazards))
        return self._last[1]

    def add(self, function: Function, arguments: Arguments) -> Observed | None:
        """Adds the function's values. It gives nothing if the graph cannot take one of its instructions."""
        # A constant's row stands for itself, so one lookup with a default serves for both kinds of operand.
        rows: dict[Any, Any] = dict(arguments.rows)
        hazards, values, calls = list(arguments.hazards), list[tuple[int, int]](), list[object]()
        steps, nodes = self._steps, self._nodes
        for instruction in function.blocks[0].instructions:
            step = steps.get(instruction) or self._step(instruction)
            if step is None:
                return None
            name, operands, shape, lanes, may_be_undefined, call = step
            if shape is None:
                values += zip(map(rows.get, operands, operands), lanes, strict=True)
                calls.append(call)
                continue
            key = (shape, *map(rows.get, operands, operands))
            row = nodes.get(key)
            rows[name] = row = self._node(key, lanes[0]) if row is None else row
            if may_be_undefined:
                hazards.append(row)
        if function.result_attributes is not PLAIN and function.result != VOID:
            row = self._with_attributes(values[-1][0], function.result, function.result_attributes, hazards)
            values[-1] = row, values[-1][1]
        return Observed(tuple(values), tuple(calls), tuple(hazards))

    def _with_attributes(self, row: int, type_: Type, attributes: Attributes, hazards: list[int]) -> int:
        if attributes == PLAIN:
            return row
        copy = Instruction("r", "bitcast", type_, (Ref(type_, "0"),), attributes=attributes)
        key = (self._shapes.setdefault(copy, len(self._shapes)), row)
        hazards.append(self._nodes[key] if key in self._nodes else self._node(key, type_.count))
        return hazards[-1]

    def _new_rows(self, count: int, depth: int) -> int:
        row = self._rows
        self._rows += count
        self._depths[row] = depth
        return row

    def _node(self, key: tuple[int, ...], lanes: int) -> int:
        """`key` is a shape and the rows of its operands."""
        depth = 1 + max(map(self._depths.__getitem__, key[1:]), default=0)
        row = self._nodes[key] = self._new_rows(lanes, depth)
        self._groups[depth, key[0]].append((row, *key[1:]))
        return row

    def _step(self, each: Instruction) -> _Step | None:
        if not _is_plain(each):
            return None
        if each.op in ("call", "ret"):
            lanes = tuple(operand.type.count for operand in each.operands)
            call = (each.callee, each.flags, each.convention)
            step = _Step("", tuple(map(self._key, each.operands)), None, lanes, False, call)
        else:
            # The rules read some constants from the instruction itself, so those are part of its shape.
            keeps_constants = each.op in INTRINSICS
            varying = [x for x in each.operands if isinstance(x, Ref) or not keeps_constants]
            places = iter(map(str, range(len(varying))))
            operands = tuple(Ref(x.type, next(places)) if x in varying else x for x in each.operands)
            shape = self._shapes.setdefault(
                Instruction("r", each.op, each.type, operands, *each[4:]), len(self._shapes)
            )
            keys = tuple(map(self._key, varying))
            step = _Step(each.name, keys, shape, (each.type.count,), _may_be_undefined(each), None)
        self._steps[each] = step
        return step

    def _key(self, operand: Operand) -> str | int:
        if isinstance(operand, Ref):
            return operand.name
        if operand not in self._constants:
            self._constants[operand] = self._new_rows(len(operand.lanes), 0)
        return self._constants[operand]

    def run(self) -> Table:
        table = Table(self._rows, self._inputs)
        for row, lanes, poison in self._drawn:
            table.bits[row : row + len(lanes)], table.poison[row : row + len(lanes)] = lanes, poison
        self._write_constants(table)
        shapes = list(self._shapes)
        for (_, shape), nodes in sorted(self._groups.items()):
            self._evaluate(table, shapes[shape], np.array(nodes))
        return table

    def _write_constants(self, table: Table) -> None:
        rows = [row + lane for constant, row in self._constants.items() for lane in range(len(constant.lanes))]
        lanes = [lane for constant in self._constants for lane in constant.lanes]
        table.bits[rows] = np.array([max(lane, 0) for lane in lanes], np.uint64).reshape(-1, 1)
        table.poison[[row for row, lane in zip(rows, lanes, strict=True) if lane == POISON]] = 1
        for constant, first in self._constants.items():
            for row in (first + place for place, lane in enumerate(constant.lanes) if lane == UNDEF):
                table.free[row], table.vague[row] = constant.type.ones, True

    def _evaluate(self, table: Table, shape: Instruction, nodes: Array) -> None:
        """Each line of `nodes` has the first row of a value, and then those of its operands."""
        given = (operand for operand in shape.operands if isinstance(operand, Ref))
        operands = {
            operand.name: table.read(_lanes_from(nodes[:, place], operand.type), _width(operand.type))
            for place, operand in enumerate(given, 1)
        }
        world = World(self._frame, Role.SOURCE, _no_store, False, table.algebra.truth(False))
        run = Run(self._frame, table.algebra, self._langref, world, None)
        try:
            value = run.apply(shape, operands)
        except Unsupported:
            # No source with this value is then seen to be defined, and no target with it to be right.
            table.undefined[nodes[:, 0]] = True
            return
        if value is not None:
            table.write(_lanes_from(nodes[:, 0], shape.type), value)
        if isinstance(undefined := run.outcome.undefined, ArrayBits) and undefined.fixed != 0:
            table.write_undefined(nodes[:, 0], undefined)


def _lanes_from(first_rows: Array, type_: Type) -> Array:
    return first_rows[None] if type_.lanes < 2 else first_rows + np.arange(type_.lanes)[:, None]


def _may_be_undefined(each: Instruction) -> bool:
    if each.attributes != PLAIN or each.operand_attributes:
        return True
    return bool(OPCODES[each.op].divides) if each.op in OPCODES else each.op not in _MOVING_LANES


def _no_store() -> NoReturn:
    raise Unsupported("memory")
