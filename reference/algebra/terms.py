"""The symbolic algebra: shared, simplified terms, which `solver` hands to Z3.

Equal terms are one node, so most lanes that an optimizer left alone need no solver at all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count as counter
from math import gcd
from typing import Any, NamedTuple

import numpy as np

from reference.algebra import ieee
from reference.algebra.arrays import dtype_for
from reference.algebra.bits import COMPARISONS, PRIMITIVES, Algebra, Bits, Freedom
from reference.algebra.formats import COMMUTATIVE_PRIMITIVES, Format, Primitive

# Past this, building terms costs more than any proof that could still finish.
MAX_NODES = 300_000
_COMMUTATIVE = frozenset({"add", "mul", "and", "or", "xor", "eq"})
# Looking deeper could exhaust Python's stack, and stopping only makes a proof slower.
_MAX_NAN_DEPTH = 100
_KEEPS_LEFT_ON_ZERO = frozenset({"add", "sub", "or", "xor", "shl", "lshr", "ashr"})


class TooLarge(Exception):
    """The terms outgrew `MAX_NODES`."""


class Node(NamedTuple):
    """`number` is a constant's value, a variable's serial, the lowest bit of an extract or a primitive's place."""

    op: str
    width: int
    args: tuple[int, ...] = ()
    number: int = 0


class Terms(Algebra):
    # Z3 sees four visits to a block that depend on the input, and 64 that do not.
    undecided_visit_cost = 16

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.choices: list[int] = []
        self.freedoms: dict[int, Freedom] = {}
        self.primitives: list[Primitive] = []
        self._up_to_nan: dict[tuple[Format, int], int] = {}
        self._index: dict[tuple[str, int, tuple[int, ...], int], int] = {}
        self._numbers: dict[int, int] = {}
        self._with_undef: set[int] = set()
        self._serials = counter()

    def constant(self, width: int, lanes: Sequence[int]) -> TermBits:
        return TermBits(self, width, [self.number(width, lane) for lane in lanes])

    def inputs(self, width: int, count: int) -> TermBits:
        return TermBits(self, width, [self._variable("input", width) for _ in range(count)])

    def undef(self, width: int, count: int) -> TermBits:
        return TermBits(self, width, [self._variable("undef", width) for _ in range(count)])

    def join(self, parts: Sequence[Any]) -> TermBits:
        return TermBits(self, parts[0].width, [lane for part in parts for lane in part.lanes])

    def choice(self, freedom: Freedom, width: int, count: int) -> TermBits:
        lanes = [self._variable("frozen", width) for _ in range(count)]
        self.freedoms.update(dict.fromkeys(lanes, freedom))
        return TermBits(self, width, lanes)

    def compute(self, primitive: Primitive, operands: Sequence[TermBits]) -> TermBits:
        if primitive not in self.primitives:
            self.primitives.append(primitive)
        place = self.primitives.index(primitive)
        lanes = [self._primitive(place, row) for row in operands[0].rows(*operands[1:])]
        return TermBits(self, primitive.result.width, lanes)

    def _primitive(self, place: int, args: Sequence[int]) -> int:
        primitive = self.primitives[place]
        if all(arg in self._numbers for arg in args):
            operands = [np.array([self._numbers[arg]], dtype_for(self.nodes[arg].width)) for arg in args]
            return self.number(primitive.result.width, int(ieee.compute(primitive, operands)[0]))
        if primitive.op in COMMUTATIVE_PRIMITIVES:
            args = [*sorted(args[:2]), *args[2:]]
        return self._make("primitive", primitive.result.width, tuple(args), place)

    def with_nan(self, format_: Format, is_nan: Any, nan: Any, number: Any) -> Bits:
        lanes = []
        for condition, chosen, other in is_nan.rows(nan, number):
            lanes.append(self.ite(condition, chosen, other))
            if lanes[-1] not in self._numbers:
                preferred = self.number(format_.width, format_.preferred_nan)
                self._up_to_nan[format_, lanes[-1]] = self.ite(condition, preferred, other)
        return TermBits(self, format_.width, lanes)

    def up_to_nan(self, format_: Format, bits: TermBits) -> Bits:
        return TermBits(self, bits.width, [self._lane_up_to_nan(format_, lane) for lane in bits.lanes])

    def _lane_up_to_nan(self, format_: Format, index: int, depth: int = 0) -> int:
        """Looks through selects and changes of sign for the results of `with_nan`."""
        if (format_, index) in self._up_to_nan:
            return self._up_to_nan[format_, index]
        node = self.nodes[index]
        changes_sign = (("xor", format_.sign_bit), ("or", format_.sign_bit), ("and", format_.sign_bit - 1))
        if node.op == "ite":
            numbers = node.args[1:]
        elif node.args and (node.op, self.value(node.args[-1])) in changes_sign:
            numbers = node.args[:1]
        else:
            return index
        if depth > _MAX_NAN_DEPTH:
            return index
        args = [self._lane_up_to_nan(format_, arg, depth + 1) for arg in numbers]
        plain = self.ite(node.args[0], *args) if node.op == "ite" else self.binary(node.op, args[0], node.args[1])
        self._up_to_nan[format_, index] = plain
        return plain

    def judged(self, goals: list[int], target_choices: list[int]) -> list[int]:
        """Leaves out the goals that depend on a value which a flag such as `reassoc` leaves open in the source.

        The target is taken as it is written.
        """
        rewritten = {choice for choice, freedom in self.freedoms.items() if freedom is Freedom.REWRITE}
        if not rewritten:
            return goals
        as_written = {each: self.number(self.nodes[each].width, 0) for each in rewritten.intersection(target_choices)}
        goals = [self.substitute(goal, as_written) for goal in goals]
        for index in self.below(goals):
            if not rewritten.isdisjoint(self.nodes[index].args):
                rewritten.add(index)
        return [goal for goal in goals if goal not in rewritten]

    def choosing_alike(self, goals: list[int], target_choices: list[int]) -> list[int]:
        """The goals for a target that settles each kind of freedom in one way throughout, as a machine does."""
        first: dict[tuple[Freedom, int], int] = {}
        tied = {
            each: first.setdefault((self.freedoms[each], self.nodes[each].width), each)
            for each in target_choices
            if self.freedoms.get(each, Freedom.ANY_VALUE) is not Freedom.ANY_VALUE
        }
        return [self.substitute(goal, tied) for goal in goals] if len(tied) > len(first) else goals

    def reuse(self, parts: tuple[Any, Any], *, by_lane: bool = False) -> tuple[Bits, Bits]:
        bits, poison = parts
        if self._with_undef.isdisjoint(bits.lanes) and self._with_undef.isdisjoint(poison.lanes):
            return parts
        if by_lane:
            lanes = [self.reuse((bits.take([i]), poison.take([i]))) for i in range(bits.count)]
            return self.join([lane[0] for lane in lanes]), self.join([lane[1] for lane in lanes])
        done: dict[int, int] = {}
        return self._rechoose(bits, "undef", done), self._rechoose(poison, "undef", done)

    def varying_with(self, choice: Any, operands: Sequence[Any]) -> Bits:
        if all(self._with_undef.isdisjoint(operand.lanes) for operand in operands):
            return super().varying_with(choice, operands)
        return TermBits(self, choice.width, [self._chosen_again(lane, "undef") for lane in choice.lanes])

    def _chosen_again(self, variable: int, kind: str) -> int:
        fresh = self._variable(kind, self.nodes[variable].width)
        if variable in self.freedoms:
            self.freedoms[fresh] = self.freedoms[variable]
        return fresh

    def settle(self, bits: Any) -> Bits:
        return self._rechoose(bits, "frozen", {})

    def _rechoose(self, bits: TermBits, kind: str, done: dict[int, int]) -> TermBits:
        if self._with_undef.isdisjoint(bits.lanes):
            return bits
        for index in self.below(bits.lanes, lambda i: i in self._with_undef and i not in done):
            node = self.nodes[index]
            done[index] = self.rebuild(node, done) if node.args else self._chosen_again(index, kind)
        return TermBits(self, bits.width, [done.get(lane, lane) for lane in bits.lanes])

    def substitute(self, root: int, replacements: dict[int, int]) -> int:
        return self.substitute_all([root], replacements)[0] if replacements else root

    def substitute_all(self, roots: Sequence[int], replacements: dict[int, int]) -> list[int]:
        done = self.substituted(roots, replacements)
        return [done.get(root, root) for root in roots]

    def substituted(self, roots: Sequence[int], replacements: dict[int, int]) -> dict[int, int]:
        """What the replacements make of each node below the roots that they change."""
        done = dict(replacements)
        for index in self.below(roots, lambda each: each not in replacements):
            if index not in done and any(arg in done for arg in self.nodes[index].args):
                done[index] = self.rebuild(self.nodes[index], done)
        return done

    def below(self, roots: Iterable[int], enter: Callable[[int], bool] | None = None) -> list[int]:
        """The nodes that the roots are made of, operands first."""
        seen: set[int] = set()
        stack = list(roots)
        while stack:
            index = stack.pop()
            if index not in seen and (enter is None or enter(index)):
                seen.add(index)
                stack.extend(self.nodes[index].args)
        return sorted(seen)

    def variables(self, root: int) -> set[int]:
        return {i for i in self.below([root]) if not self.nodes[i].args and i not in self._numbers}

    def value(self, index: int) -> int | None:
        return self._numbers.get(index)

    def value_under(self, term: int, model: Mapping[int, int]) -> int:
        """A variable that the model leaves out is zero."""
        pinned = {each: self.number(self.nodes[each].width, model.get(each, 0)) for each in self.variables(term)}
        return self.value(self.substitute(term, pinned)) or 0

    def number(self, width: int, value: int) -> int:
        index = self._make("const", width, (), value)
        self._numbers[index] = value
        return index

    def binary(self, op: str, a: int, b: int) -> int:
        width = self.nodes[a].width
        ones = (1 << width) - 1
        result_width = 1 if op in COMPARISONS else width
        left, right = self._numbers.get(a), self._numbers.get(b)
        if left is not None and right is not None:
            return self.number(result_width, int(PRIMITIVES[op](left, right, width, ones)))
        if width == 1 and op not in ("and", "or", "xor"):
            return self._on_one_bit(op, a, b)
        if op in _COMMUTATIVE and right is None and (left is not None or b < a):
            a, b, right = b, a, left
        if right is not None:
            simpler = self._with_constant(op, a, right, width)
            if simpler is not None:
                return simpler
        elif a == b and op in ("and", "or"):
            return a
        elif a == b and op in ("xor", "sub", "urem", "eq", "ult", "slt"):
            return self.number(result_width, int(op == "eq"))
        elif op in ("and", "or") and self._complementary(a, b, ones):
            return self.number(width, 0 if op == "and" else ones)
        return self._make(op, result_width, (a, b))

    def _complementary(self, a: int, b: int, ones: int) -> bool:
        node = self.nodes[b]
        return node.op == "xor" and node.args[0] == a and self._numbers.get(node.args[1]) == ones

    def _with_constant(self, op: str, a: int, number: int, width: int) -> int | None:
        ones = (1 << width) - 1
        if (number == 0 and op in _KEEPS_LEFT_ON_ZERO) or (op, number) in (
            ("and", ones),
            ("mul", 1),
            ("udiv", 1),
        ):
            return a
        if (op, number) in (("and", 0), ("mul", 0), ("or", ones)):
            return self.number(width, number)
        if op == "sub":
            return self.binary("add", a, self.number(width, -number & ones))
        inner = self.nodes[a]
        if inner.op == op and op in _COMMUTATIVE and inner.args[1] in self._numbers:
            merged = self.binary(op, inner.args[1], self.number(width, number))
            return self.binary(op, inner.args[0], merged)
        return None

    def _on_one_bit(self, op: str, a: int, b: int) -> int:
        """One-bit terms are Booleans to Z3, which has no arithmetic on those."""
        if op in ("add", "sub"):
            return self.binary("xor", a, b)
        if op == "mul":
            return self.binary("and", a, b)
        if op == "eq":
            return self.negate(self.binary("xor", a, b))
        if op == "ult":
            return self.binary("and", self.negate(a), b)
        if op in ("shl", "lshr", "slt"):
            return self.binary("and", a, self.negate(b))
        return self.number(1, 0) if op == "urem" else a

    def negate(self, condition: int) -> int:
        return self.binary("xor", condition, self.number(1, 1))

    def either(self, conditions: Iterable[int]) -> int:
        result = self.number(1, 0)
        for condition in conditions:
            result = self.binary("or", result, condition)
        return result

    def ite(self, condition: int, a: int, b: int) -> int:
        if condition in self._numbers:
            return a if self._numbers[condition] else b
        return a if a == b else self._make("ite", self.nodes[a].width, (condition, a, b))

    def extract(self, a: int, low: int, width: int) -> int:
        node = self.nodes[a]
        if width == node.width:
            return a
        if node.op == "const":
            return self.number(width, (node.number >> low) & ((1 << width) - 1))
        if node.op == "extract":
            return self.extract(node.args[0], low + node.number, width)
        if node.op == "sext" and low + width <= self.nodes[node.args[0]].width:
            return self.extract(node.args[0], low, width)
        if node.op == "concat":
            parts, start = [], 0
            for part in node.args:
                end = start + self.nodes[part].width
                first, last = max(start, low), min(end, low + width)
                if first < last:
                    parts.append(self.extract(part, first - start, last - first))
                start = end
            return self.concat(parts)
        return self._make("extract", width, (a,), low)

    def concat(self, parts: Sequence[int]) -> int:
        """The first part is the lowest."""
        merged = [parts[0]]
        for part in parts[1:]:
            low, high = self.nodes[merged[-1]], self.nodes[part]
            width = low.width + high.width
            if low.op == high.op == "const":
                merged[-1] = self.number(width, low.number | high.number << low.width)
            elif low.op == high.op == "extract" and low.args == high.args and high.number == low.number + low.width:
                merged[-1] = self.extract(low.args[0], low.number, width)
            else:
                merged.append(part)
        if len(merged) == 1:
            return merged[0]
        return self._make("concat", sum(self.nodes[part].width for part in merged), tuple(merged))

    def sign_extend(self, a: int, width: int) -> int:
        node = self.nodes[a]
        if node.op == "const":
            sign = 1 << (node.width - 1)
            return self.number(width, ((node.number ^ sign) - sign) & ((1 << width) - 1))
        return self._make("sext", width, (a,))

    def rebuild(self, node: Node, replacements: dict[int, int]) -> int:
        args = [replacements.get(arg, arg) for arg in node.args]
        if node.op == "ite":
            return self.ite(*args)
        if node.op == "extract":
            return self.extract(args[0], node.number, node.width)
        if node.op == "concat":
            return self.concat(args)
        if node.op == "sext":
            return self.sign_extend(args[0], node.width)
        if node.op == "primitive":
            return self._primitive(node.number, args)
        return self.binary(node.op, *args)

    def _variable(self, kind: str, width: int) -> int:
        index = self._make(kind, width, (), next(self._serials))
        if kind != "input":
            self.choices.append(index)
        if kind == "undef":
            self._with_undef.add(index)
        return index

    def _make(self, op: str, width: int, args: tuple[int, ...], number: int = 0) -> int:
        key = (op, width, args, number)
        index = self._index.get(key)
        if index is None:
            index = self._index[key] = len(self.nodes)
            if index > MAX_NODES:
                raise TooLarge
            self.nodes.append(Node(op, width, args, number))
            if self._with_undef and not self._with_undef.isdisjoint(args):
                self._with_undef.add(index)
        return index


class TermBits(Bits):
    __slots__ = ("lanes", "terms")

    def __init__(self, terms: Terms, width: int, lanes: list[int]) -> None:
        self.algebra = self.terms = terms
        self.width, self.count, self.lanes = width, len(lanes), lanes
        self.fixed = terms.value(lanes[0]) if lanes.count(lanes[0]) == len(lanes) else None

    def rows(self, *others: TermBits) -> Iterable[tuple[int, ...]]:
        count = max(bits.count for bits in (self, *others))
        return zip(*(bits.lanes * (count // bits.count) for bits in (self, *others)), strict=True)

    def _apply(self, op: str, other: TermBits) -> Bits:
        lanes = [self.terms.binary(op, a, b) for a, b in self.rows(other)]
        return TermBits(self.terms, 1 if op in COMPARISONS else self.width, lanes)

    def _choose(self, if_true: TermBits, if_false: TermBits) -> Bits:
        lanes = [self.terms.ite(*row) for row in self.rows(if_true, if_false)]
        return TermBits(self.terms, if_true.width, lanes)

    def _resize(self, width: int) -> Bits:
        terms = self.terms
        if width < self.width:
            return TermBits(terms, width, [terms.extract(lane, 0, width) for lane in self.lanes])
        zeros = terms.number(width - self.width, 0)
        return TermBits(terms, width, [terms.concat([lane, zeros]) for lane in self.lanes])

    def sext(self, width: int) -> Bits:
        if width == self.width:
            return self
        return TermBits(self.terms, width, [self.terms.sign_extend(x, width) for x in self.lanes])

    def _take(self, indices: Sequence[int]) -> Bits:
        return TermBits(self.terms, self.width, [self.lanes[index] for index in indices])

    def _any(self, group: int) -> Bits:
        starts = range(0, self.count, group)
        lanes = [self.terms.either(dict.fromkeys(self.lanes[i : i + group])) for i in starts]
        return TermBits(self.terms, 1, lanes)

    def regroup(self, width: int) -> Bits:
        terms, piece = self.terms, gcd(width, self.width)
        lows = range(0, self.width, piece)
        pieces = [terms.extract(lane, low, piece) for lane in self.lanes for low in lows]
        step = width // piece
        lanes = [terms.concat(pieces[i : i + step]) for i in range(0, len(pieces), step)]
        return TermBits(terms, width, lanes)
