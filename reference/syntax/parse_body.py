"""Parse a function's blocks. Constant expressions become instructions ahead of their use."""

import re
from dataclasses import dataclass, field

from reference.errors import Unsupported
from reference.ir.data_layout import DEFAULT_LAYOUT, DataLayout
from reference.ir.function import PLAIN, UNUSED_LANE, Block, Instruction
from reference.ir.opcodes import GEP_FLAGS, OPCODES, TERMINATORS, Shape
from reference.ir.types import I32, PTR, VOID, Type
from reference.ir.values import UNDEF, Const, Operand, Ref, filled, splat
from reference.syntax import parse_attributes as attributes
from reference.syntax.floats import parse_fast_math
from reference.syntax.keywords import (
    CALL_PREFIXES,
    CASTS,
    EXPRESSIONS,
    OPERAND_COUNTS,
    PLAIN_OPCODES,
    UNMODELLED_OPCODES,
)
from reference.syntax.parse_aggregates import AggregateParser
from reference.syntax.parse_calls import Declarations, parse_call
from reference.syntax.parse_globals import parse_global
from reference.syntax.parse_memory import Members, MemoryParser
from reference.syntax.parse_values import parse_constant, parse_type
from reference.syntax.tokens import name_of
from reference.syntax.vocabulary import Place, Treatment, supported

# A `!tbaa` tag of three fields says only which type is accessed. A fourth can say that the memory is constant.
_PLAIN_TBAA_TAG = re.compile(r"! \{ !\d+ , !\d+ , i64 \d+ \}")


@dataclass
class Surroundings:
    """Where in the tokens a module's attribute groups and metadata nodes start."""

    groups: dict[str, int] = field(default_factory=dict)
    metadata: dict[str, int] = field(default_factory=dict)
    declarations: Declarations = field(default_factory=dict)
    layout: DataLayout = DEFAULT_LAYOUT


class BodyParser:
    """`places` gives each instruction's token by `id`, for the messages of the validator."""

    def __init__(self, types: AggregateParser, surroundings: Surroundings, next_number: int) -> None:
        self.tokens, self.types, self.surroundings = types.tokens, types, surroundings
        self.memory = MemoryParser(types, self.value, self._hoist)
        self.places: dict[int, int] = {}
        self.has_loop_hints = False
        self._alias_tags: set[tuple[str, str]] = set()
        self._globals: dict[str, Instruction] = {}
        self._next_number = next_number
        self._current: list[Instruction] = []
        self._before_edge: list[tuple[str, list[Instruction]]] = []
        self._start = 0

    @property
    def has_alias_metadata(self) -> bool:
        """One plain `!tbaa` tag throughout promises nothing."""
        if len(self._alias_tags) != 1:
            return bool(self._alias_tags)
        ((kind, node),) = self._alias_tags
        start = self.surroundings.metadata.get(node, 0)
        return kind != "!tbaa" or not _PLAIN_TBAA_TAG.match(" ".join(self.tokens.items[start : start + 9]))

    def blocks(self) -> tuple[Block, ...]:
        tokens = self.tokens
        tokens.expect("{")
        blocks: list[tuple[str, list[Instruction]]] = []
        while not blocks or not tokens.accept("}"):
            labelled = tokens.peek(1) == ":"
            label = self._define(name_of(tokens.next()) if labelled else "")
            tokens.accept(":")
            self._current = []
            while not self._current or self._current[-1].op not in TERMINATORS:
                self._statement()
            blocks.append((label, self._current))
            self._skip_use_list_orders()
        by_label = dict(blocks)
        for label, needed in self._before_edge:
            by_label.get(label, [])[-1:-1] = needed
        blocks[0][1][:0] = self._globals.values()
        return tuple(Block(label, tuple(instructions)) for label, instructions in blocks)

    def lone_statement(self) -> Instruction | None:
        """The statement at hand, if it is one instruction and needs no other."""
        self._current = []
        self.memory.aggregates.clear()
        self._statement()
        is_alone = len(self._current) == 1 and not self.memory.aggregates
        return self._current[0] if is_alone else None

    def _skip_use_list_orders(self) -> None:
        """They follow the last block, and only order LLVM's lists of uses, which no meaning depends on."""
        tokens = self.tokens
        while tokens.peek() == "uselistorder" and tokens.peek(1) != ":":
            while tokens.peek() != "," and tokens.peek() != "}":
                tokens.skip_group()
            tokens.expect(",")
            tokens.skip_group()

    def _define(self, name: str) -> str:
        name = name or str(self._next_number)
        if name.isdigit():
            self._next_number = int(name[:18]) + 1
        return name

    def _statement(self) -> None:
        tokens = self.tokens
        self._start = tokens.position
        if tokens.peek().startswith("#dbg_"):
            tokens.next()
            tokens.skip_group()
            return
        name = ""
        if tokens.peek()[:1] == "%":
            name = name_of(tokens.next())
            tokens.expect("=")
        instruction = self._instruction()
        if isinstance(instruction, list):
            self.memory.aggregates[self._define(name)] = instruction
            if self._metadata(Instruction("", "", VOID)).attributes != PLAIN:
                raise Unsupported("metadata about the value of an array or struct")
            return
        instruction = self._metadata(instruction or Instruction("", "", VOID))
        if instruction.type != VOID:
            self._add(instruction._replace(name=self._define(name)))
        elif name:
            raise tokens.error("an instruction without a result cannot have a name", self._start)
        elif instruction.op:
            self._add(instruction)

    def _add(self, instruction: Instruction) -> None:
        self.places[id(instruction)] = self._start
        self._current.append(instruction)

    def _hoist(self, instruction: Instruction) -> Ref:
        name = f"expr.{self.tokens.position}.{len(self._current)}"
        named = instruction._replace(name="" if instruction.type == VOID else name)
        self._add(named)
        return named.ref

    def _instruction(self) -> Instruction | Members | None:
        tokens, op = self.tokens, self.tokens.peek()
        if op in CALL_PREFIXES:
            known = self.surroundings
            made = parse_call(self.types, known.groups, known.declarations, self.value)
            return [self._hoist(each) for each in made] if isinstance(made, list) else made
        if op in EXPRESSIONS:
            return self._computation(nested=False)
        if op in ("load", "store"):
            return self.memory.access()
        if op == "alloca":
            return self.memory.alloca()
        if op == "insertvalue" or (op == "extractvalue" and not self.memory.is_pair()):
            return self.memory.member_access()
        if op in TERMINATORS:
            return self._terminator()
        if op == "phi":
            return self._phi()
        if not tokens.accept("extractvalue"):
            raise tokens.unexpected("an instruction" if op != "}" else "a terminator such as 'ret'")
        pair = self._typed()
        tokens.expect(",")
        index = tokens.number()
        return Instruction("", op, pair.type.with_bits(1 if index else pair.type.bits), (pair,), indices=(index,))

    def value(self, type_: Type) -> Operand:
        tokens, token = self.tokens, self.tokens.peek()
        if token[:1] == "%":
            if name_of(token) in self.memory.aggregates:
                raise Unsupported("an array or struct that is used as a whole")
            return Ref(type_, name_of(tokens.next()))
        if token[:1] == "@":
            return self._global(type_)
        if type_.lanes and token in ("<", "splat") and self._has_expression():
            return self._vector(type_)
        if token not in EXPRESSIONS:
            return parse_constant(tokens, type_)
        start, depth = tokens.position, len(self._current)
        expression = self._computation(nested=True)
        if expression.type != type_:
            raise tokens.error("this constant expression has another type than stated", start)
        if constant := self._as_splat(expression, self._current[depth:]):
            del self._current[depth:]
            return constant
        return self._hoist(expression)

    def _global(self, type_: Type) -> Operand:
        token = self.tokens.next()
        if token not in self._globals:
            variable = parse_global(self.types, token)
            made = self._globals[token] = Instruction(
                f"expr.global.{len(self._globals)}", "global", PTR, variable=variable
            )
            self.places[id(made)] = self._start
        return Ref(type_, self._globals[token].name)

    def _has_expression(self) -> bool:
        """Whether some lane of the constant vector at hand is a global or a constant expression."""
        tokens, start = self.tokens, self.tokens.position
        is_splat = tokens.peek() == "splat"
        try:
            end = tokens.items.index(")" if is_splat else ">", start)
        except ValueError:
            return False
        inside = "".join(tokens.items[start + 1 + is_splat : end])
        return "(" in inside or "@" in inside

    def _vector(self, type_: Type) -> Operand:
        """Such a vector is built a lane at a time."""
        tokens = self.tokens
        is_splat = tokens.accept("splat")
        vector: Operand = filled(type_, UNDEF)
        for lane in range(1 if is_splat else type_.lanes):
            tokens.expect("," if lane else "(" if is_splat else "<")
            vector = self._hoist(Instruction("", "insertelement", type_, (vector, self._typed(), splat(I32, lane))))
        tokens.expect(")" if is_splat else ">")
        if not is_splat:
            return vector
        return self._hoist(Instruction("", "shufflevector", type_, (vector, vector), indices=(0,) * type_.lanes))

    @staticmethod
    def _as_splat(shuffle: Instruction, inner: list[Instruction]) -> Const | None:
        """Up to LLVM 19, a shuffle of an insert is how a scalable constant is spelled."""
        if shuffle.op != "shufflevector" or any(shuffle.indices) or [x.op for x in inner] != ["insertelement"]:
            return None
        _, lane, index = inner[0].operands
        fits = shuffle.operands[0] == inner[0].ref and lane.type == shuffle.type.scalar
        if fits and isinstance(lane, Const) and isinstance(index, Const) and index.splat == 0:
            return filled(shuffle.type, lane.lanes[0])
        return None

    def _typed(self) -> Operand:
        return self.value(parse_type(self.tokens))

    def _flags(self, allowed: tuple[str, ...]) -> tuple[str, ...]:
        seen = set()
        while self.tokens.peek() in allowed:
            seen.add(self.tokens.next())
        return tuple(flag for flag in allowed if flag in seen)

    def _computation(self, *, nested: bool) -> Instruction:
        tokens = self.tokens
        op = tokens.next()
        if op in UNMODELLED_OPCODES:
            raise Unsupported(f"the instruction {op}")
        opcode = PLAIN_OPCODES.get(op)
        allowed = tuple(opcode.flags) if opcode else ()
        if op == "getelementptr":
            allowed = GEP_FLAGS
        flags = (*parse_fast_math(tokens), *self._flags(allowed))
        flags += parse_fast_math(tokens)
        predicate = tokens.next() if opcode and opcode.form is Shape.COMPARE else ""
        if tokens.peek() == "inrange":
            raise Unsupported("inrange")
        if nested:
            tokens.expect("(")
        if op == "getelementptr":
            made = self.memory.address(flags)
        else:
            operands = [self._typed()]
            for _ in range(1, opcode.arity if opcode else OPERAND_COUNTS.get(op, 1)):
                tokens.expect(",")
                operands.append(self.value(operands[0].type) if opcode and not nested else self._typed())
            made = self._typed_result(Instruction("", op, operands[0].type, tuple(operands), flags, predicate))
        if nested:
            tokens.expect(")")
        return made

    def _typed_result(self, made: Instruction) -> Instruction:
        op, first = made.op, made.type
        if op in CASTS or (op in OPCODES and OPCODES[op].form is Shape.CAST):
            self.tokens.expect("to")
            # We let a pointer from an integer reach any object, so the two casts to an integer are alike.
            return made._replace(op="ptrtoint" if op == "ptrtoaddr" else op, type=parse_type(self.tokens))
        if op == "shufflevector":
            mask = made.operands[2]
            if (
                not isinstance(mask, Const)
                or not mask.type.lanes
                or mask.type != first.with_bits(32).with_lanes(mask.type.lanes)
            ):
                raise self.tokens.error("a shuffle's mask must be a constant vector of i32", self._start)
            lanes = mask.lanes * (mask.type.lanes // len(mask.lanes))
            indices = tuple(max(lane, UNUSED_LANE) for lane in lanes)
            return made._replace(type=first.with_lanes(len(indices)), operands=made.operands[:2], indices=indices)
        if made.predicate:
            return made._replace(type=first.with_bits(1))
        if op == "select":
            return made._replace(type=made.operands[1].type)
        return made._replace(type=first.scalar) if op == "extractelement" else made

    def _label(self) -> str:
        if self.tokens.peek()[:1] != "%":
            raise self.tokens.unexpected("a block's name")
        return name_of(self.tokens.next())

    def _target(self) -> str:
        self.tokens.expect(",", "label")
        return self._label()

    def _terminator(self) -> Instruction:
        tokens = self.tokens
        op = tokens.next()
        if op == "unreachable" or (op == "ret" and tokens.accept("void")):
            return Instruction("", op, VOID)
        if op == "br" and tokens.accept("label"):
            return Instruction("", op, VOID, labels=(self._label(),))
        operands, labels = [self._typed()], []
        if op == "br":
            labels = [self._target(), self._target()]
        elif op == "switch":
            labels = [self._target()]
            tokens.expect("[")
            while not tokens.accept("]"):
                operands.append(self._typed())
                labels.append(self._target())
        return Instruction("", op, VOID, tuple(operands), labels=tuple(labels))

    def _phi(self) -> Instruction:
        tokens = self.tokens
        tokens.next()
        flags = parse_fast_math(tokens)
        type_ = parse_type(tokens)
        operands: list[Operand] = []
        labels: list[str] = []
        while not labels or (tokens.peek(1) == "[" and tokens.accept(",")):
            tokens.expect("[")
            depth = len(self._current)
            operands.append(self.value(type_))
            tokens.expect(",")
            labels.append(self._label())
            tokens.expect("]")
            self._before_edge.append((labels[-1], self._current[depth:]))
            del self._current[depth:]
        return Instruction("", "phi", type_, tuple(operands), flags, labels=tuple(labels))

    def _metadata(self, instruction: Instruction) -> Instruction:
        tokens, attached = self.tokens, instruction.attributes
        while tokens.peek(1)[:1] == "!" and tokens.accept(","):
            kind, start = tokens.next(), tokens.position
            node = tokens.next()
            if tokens.peek() in ("{", "(") and not node[1:].isdigit():
                tokens.skip_group()
            treatment = supported(Place.METADATA, kind)
            if kind == "!range":
                resume, tokens.position = tokens.position, self.surroundings.metadata.get(node, start)
                attached = attached._replace(range_metadata=attributes.parse_range_metadata(tokens))
                tokens.position = resume
            elif treatment is Treatment.MODELLED:
                attached = attached._replace(words=tuple(sorted({*attached.words, kind[1:]})))
            elif treatment is Treatment.UNCHECKED:
                self._alias_tags.add((kind, node))
            self.has_loop_hints |= kind == "!llvm.loop"
        return instruction if attached is instruction.attributes else instruction._replace(attributes=attached)
