"""Number the values of many functions, so that what they share is computed once and what is alike together."""

from collections import defaultdict
from typing import Any, NamedTuple, NoReturn

import numpy as np

from reference.algebra.arrays import Array
from reference.errors import Unsupported
from reference.ir.data_layout import DataLayout
from reference.ir.function import PLAIN, Attributes, Function, Instruction, Param
from reference.ir.types import VOID, Type
from reference.ir.values import POISON, UNDEF, Const, Operand, Ref
from reference.refinement.bulk.patterns import OBSERVED, Pattern, is_straight, pattern_of, varying_operands, width_of
from reference.refinement.bulk.table import Table
from reference.refinement.memory.trips import Trips
from reference.refinement.samples import Samples, layout_of, sample
from reference.semantics.interpreter import Run
from reference.semantics.langref import LangRef
from reference.semantics.state import Role, World

# Past this many rows a graph should be evaluated. Its arrays then stay under 32 MB, above which glibc maps fresh pages
# for each, and that was measured to cost as much as fewer graphs save.
_MOST_ROWS = 30_000


class Observed(NamedTuple):
    """What a caller can see of one function, by the rows of a graph."""

    # The arguments of its calls and then its result, each by its first row and its lanes.
    values: tuple[tuple[int, int], ...]
    # The callees in order, each with the flags of its call.
    calls: tuple[object, ...]
    # The rows of the values that may have undefined behaviour.
    hazards: tuple[int, ...]


class Arguments(NamedTuple):
    samples: Samples
    rows: dict[str, int]
    hazards: tuple[int, ...]


class _Step(NamedTuple):
    """An instruction as the graph takes it. An operand is a name, or the row of a constant."""

    instruction: Instruction
    name: str
    operands: tuple[str | int, ...]
    # The number of its pattern. It is None for a call or a `ret`, whose operands are observed.
    pattern: int | None
    # Those of its result, or of each operand that is observed.
    lanes: tuple[int, ...]
    may_be_undefined: bool = False
    call: object = None


class Graph:
    """Each value is known by its first row in the table that `run` gives."""

    def __init__(self, langref: LangRef, inputs: int, *, with_poison: bool, big_endian: bool) -> None:
        self._langref, self._inputs, self._with_poison = langref, inputs, with_poison
        self._rows = 0
        # The interpreter runs each instruction as if it stood in this.
        self._frame = Function("", (), VOID, (), layout=DataLayout(big_endian))
        # By the identity of the instruction, which is much quicker than its hash. Each step holds on to its own.
        self._steps: dict[int, _Step] = {}
        self._patterns: dict[Pattern, int] = {}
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
        samples = sample(function, layout_of(function), self._inputs, with_poison=self._with_poison, trips=Trips())
        rows, hazards = dict[str, int](), list[int]()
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
        hazards = list(arguments.hazards)
        values: list[tuple[int, int]] = []
        calls = []
        steps, nodes = self._steps, self._nodes
        for instruction in function.blocks[0].instructions:
            step = steps.get(id(instruction)) or self._step(instruction)
            if step is None:
                return None
            _, name, operands, pattern, lanes, may_be_undefined, call = step
            if pattern is None:
                values += zip(map(rows.get, operands, operands), lanes, strict=True)
                calls.append(call)
                continue
            key = (pattern, lanes[0], *map(rows.get, operands, operands))
            row = nodes.get(key)
            rows[name] = row = self._node(key) if row is None else row
            if may_be_undefined:
                hazards += range(row, row + lanes[0])
        if function.result_attributes is not PLAIN and function.result != VOID:
            row = self._with_attributes(values[-1][0], function.result, function.result_attributes, hazards)
            values[-1] = row, values[-1][1]
        return Observed(tuple(values), tuple(calls), tuple(hazards))

    def _with_attributes(self, row: int, type_: Type, attributes: Attributes, hazards: list[int]) -> int:
        if attributes == PLAIN:
            return row
        copy = Instruction("r", "bitcast", type_, (Ref(type_, "0"),), attributes=attributes)
        key = (self._patterns.setdefault(Pattern(copy, False, True), len(self._patterns)), type_.count, row)
        hazards.append(self._nodes[key] if key in self._nodes else self._node(key))
        return hazards[-1]

    def _new_rows(self, count: int, depth: int) -> int:
        row = self._rows
        self._rows += count
        self._depths[row] = depth
        return row

    def _node(self, key: tuple[int, ...]) -> int:
        pattern, lanes, *operands = key
        depth = 1 + max(map(self._depths.__getitem__, operands), default=0)
        row = self._nodes[key] = self._new_rows(lanes, depth)
        self._groups[depth, pattern].append((lanes, row, *operands))
        return row

    def _step(self, each: Instruction) -> _Step | None:
        if not (pattern := pattern_of(each)):
            return None
        operands = tuple(map(self._key, varying_operands(each)))
        if each.op in OBSERVED:
            lanes = tuple(operand.type.count for operand in each.operands)
            step = _Step(each, "", operands, None, lanes, call=(each.callee, each.flags, each.convention))
        else:
            number = self._patterns.setdefault(pattern, len(self._patterns))
            step = _Step(each, each.name, operands, number, (each.type.count,), pattern.may_be_undefined)
        self._steps[id(each)] = step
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
        world = World(self._frame, Role.SOURCE, _no_store, False, table.algebra.truth(False))
        patterns = list(self._patterns)
        for (_, number), nodes in sorted(self._groups.items()):
            run = Run(self._frame, table.algebra, self._langref, world, None)
            _evaluate(run, table, patterns[number].instruction, _first_rows(nodes, patterns[number]))
        return table

    def _write_constants(self, table: Table) -> None:
        rows = [row + lane for constant, row in self._constants.items() for lane in range(len(constant.lanes))]
        lanes = [lane for constant in self._constants for lane in constant.lanes]
        table.bits[rows] = np.array([max(lane, 0) for lane in lanes], np.uint64).reshape(-1, 1)
        table.poison[[row for row, lane in zip(rows, lanes, strict=True) if lane == POISON]] = 1
        for constant, first in self._constants.items():
            for row in (first + place for place, lane in enumerate(constant.lanes) if lane == UNDEF):
                table.free[row], table.vague[row] = constant.type.ones, True


def _first_rows(nodes: list[tuple[int, ...]], pattern: Pattern) -> Array:
    """A line for the values and then one for each operand. Where the pattern is of one lane, each lane is a value."""
    if not pattern.is_lanewise:
        return np.array(nodes).T[1:]
    table = np.array(nodes).T
    lanes, rows = table[0], table[1:]
    if (total := int(lanes.sum())) == len(nodes):
        return rows
    return np.asarray(rows.repeat(lanes, axis=1) + np.arange(total) - (lanes.cumsum() - lanes).repeat(lanes))


def _evaluate(run: Run, table: Table, instruction: Instruction, rows: Array) -> None:
    given = [operand for operand in instruction.operands if isinstance(operand, Ref)]
    operands = {x.name: table.read(_lanes_from(rows[n], x.type), width_of(x.type)) for n, x in enumerate(given, 1)}
    try:
        value = run.apply(instruction, operands)
    except Unsupported:
        # No source with this value is then seen to be defined, and no target with it to be right.
        table.undefined[rows[0]], table.is_whole = True, False
        return
    if value is not None:
        table.write(_lanes_from(rows[0], instruction.type), value)
    if run.outcome.undefined.fixed != 0:
        table.write_undefined(rows[0], run.outcome.undefined)


def _lanes_from(first_rows: Array, type_: Type) -> Array:
    return first_rows[None] if type_.lanes < 2 else first_rows + np.arange(type_.lanes)[:, None]


def _no_store() -> NoReturn:
    raise Unsupported("memory")
