"""Parse an input, as `constants.format_input` writes it."""

import re

from reference.errors import Unsupported
from reference.ir import addresses
from reference.ir.addresses import anchor, region_of
from reference.ir.function import Function, Param
from reference.ir.retyping import at_vscale
from reference.ir.types import PTR, Type, format_type
from reference.ir.values import POISON, UNDEF, Allocation, Const, Input, Parts
from reference.syntax.parse_values import MAX_LANES, parse_constant, parse_type
from reference.syntax.tokens import END, Tokens, name_of

_ADDRESS = re.compile(r"0x[0-9a-fA-F]{1,16}")


class InputParser:
    def __init__(self, text: str, function: Function) -> None:
        self.tokens, self.function = Tokens(text), function
        self.values: list[Const] = []
        self.memory: dict[int, Allocation] = {}
        self.globals = addresses.global_regions(function)
        self.sizes = {}
        for each in (variable for variable in addresses.variables_of(function) if not variable.constant):
            first = _in_parts(each.element, [max(lane, 0) for lane in each.lanes])
            rest = each.size - len(each.lanes) * each.element.bits // 8
            self.sizes[each.name] = each.size
            number = self.globals[each.name]
            parts: Parts = (*first, rest) if rest else tuple(first)
            self.memory[number] = Allocation(anchor(number), parts, each.element, each.name)

    def input(self) -> Input:
        try:
            return self._input()
        except Unsupported as error:
            raise self.tokens.error(f"unsupported: {error}") from None

    def _input(self) -> Input:
        tokens, function = self.tokens, self.function
        vscale, callees = int(function.scalable), 0
        if tokens.accept("vscale"):
            vscale = tokens.number()
            if vscale not in (1, 2, 4):
                raise tokens.error("vscale must be 1, 2 or 4")
            tokens.accept(",")
        for position, param in enumerate(at_vscale(function, vscale).params):
            if position:
                tokens.expect(",")
            self.values.append(self._argument(param))
        while tokens.peek() != END:
            tokens.accept(",")
            if tokens.accept("callees"):
                tokens.expect("give")
                callees = tokens.number() & 0xFF
            elif tokens.peek(1) == "holds":
                self._further_object()
            else:
                raise tokens.error(f"@{function.name} takes {len(function.params)} arguments, and more are given")
        return Input(tuple(self.values), vscale, tuple(self.memory[each] for each in sorted(self.memory)), callees)

    def _argument(self, param: Param) -> Const:
        tokens, start = self.tokens, self.tokens.position
        type_ = parse_type(tokens)
        if type_ != param.type:
            raise tokens.error(f"%{param.name} takes {format_type(param.type)}, not {format_type(type_)}", start)
        if type_.kind != "ptr":
            return self._constant(type_)
        if not type_.lanes:
            return Const(PTR, (self._pointer(param),))
        lanes = []
        for lane in range(type_.lanes):
            tokens.expect("," if lane else "<", "ptr")
            lanes.append(self._address())
        tokens.expect(">")
        return Const(type_, tuple(lanes))

    def _constant(self, type_: Type) -> Const:
        start, value = self.tokens.position, parse_constant(self.tokens, type_)
        if UNDEF in value.lanes:
            raise self.tokens.error("an argument may be poison, but not undef", start)
        return value

    def _pointer(self, param: Param) -> int:
        tokens = self.tokens
        if tokens.accept("to"):
            made, offset = self._contents(), self._offset()
            own = anchor(addresses.argument_regions(self.function)[param.name])
            base = self._place(made, self._address() if tokens.accept("at") else own)
        elif tokens.accept("as"):
            tokens.expect("argument")
            other = tokens.number()
            if not 0 <= other < len(self.values) or self.values[other].type != PTR or not self.values[other].defined:
                raise tokens.error(f"argument {other} is no earlier pointer")
            base, offset = self.values[other].lanes[0], self._offset()
        elif tokens.peek()[:1] == "@":
            base, offset = anchor(self.globals[self._global()]), self._offset()
        else:
            return self._address()
        return (base + offset) & PTR.ones

    def _offset(self) -> int:
        return self.tokens.number() if self.tokens.accept("offset") else 0

    def _address(self) -> int:
        tokens = self.tokens
        if tokens.peek() in ("null", "poison"):
            return 0 if tokens.next() == "null" else POISON
        if not _ADDRESS.fullmatch(tokens.peek()):
            raise tokens.unexpected("'to', 'as', 'null' or an address")
        if region_of(int(tokens.peek(), 16)) >= addresses.FIRST_CONSTANT:
            raise tokens.error("this address is kept for the function's own objects")
        return int(tokens.next(), 16)

    def _global(self) -> str:
        name = name_of(self.tokens.next())
        if name not in self.globals:
            raise self.tokens.error(f"@{self.function.name} uses no variable @{name}", self.tokens.position - 1)
        return name

    def _further_object(self) -> None:
        tokens = self.tokens
        if tokens.accept("memory"):
            tokens.expect("holds")
            made = self._contents()
            tokens.expect("at")
            self._place(made, self._address())
            return
        name = self._global()
        tokens.expect("holds")
        made = self.memory[self.globals[name]] = self._contents()._replace(
            address=anchor(self.globals[name]), name=name
        )
        if made.size != self.sizes[name]:
            raise tokens.error(f"@{name} has {self.sizes[name]} bytes, not {made.size}")

    def _place(self, made: Allocation, address: int) -> int:
        made, region = made._replace(address=address), region_of(max(address, 0))
        if not 0 < region < addresses.FIRST_GLOBAL or region in self.memory or region_of(address + made.size) != region:
            raise self.tokens.error("an object must lie alone near one of the first 31 multiples of 2^40")
        self.memory[region] = made
        return address

    def _contents(self) -> Allocation:
        element, parts = self._part()
        while self.tokens.accept("then"):
            parts += self._part()[1]
        return Allocation(0, tuple(part for part in parts if part), element)

    def _part(self) -> tuple[Type, list[Const | int]]:
        tokens, start = self.tokens, self.tokens.position
        length = max(tokens.number(), 0) if tokens.accept("[") else None
        if length is not None:
            tokens.expect("x")
        type_ = parse_type(tokens)
        if type_.kind not in ("int", "float") or type_.bits % 8 or type_.scalable:
            raise tokens.error(f"memory holds whole bytes, not {format_type(type_)}", start)
        if length is None:
            return type_.scalar, [self._constant(type_)]
        tokens.expect("]")
        if tokens.accept("zeroinitializer"):
            return type_.scalar, [length * type_.total_bits // 8]
        lanes: list[int] = []
        for index in range(length):
            tokens.expect("," if index else "[")
            if parse_type(tokens) != type_:
                raise tokens.error(f"expected an element of type {format_type(type_)}")
            lanes += self._constant(type_).lanes
        tokens.expect("]")
        return type_.scalar, [*_in_parts(type_.scalar, lanes)]


def _in_parts(element: Type, lanes: list[int]) -> list[Const]:
    pieces = (lanes[start : start + MAX_LANES] for start in range(0, len(lanes), MAX_LANES))
    return [Const(element.with_lanes(len(piece) if len(piece) > 1 else 0), tuple(piece)) for piece in pieces]
