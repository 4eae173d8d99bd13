"""Calls as programs make them. A case is several functions, which only the differential oracle can judge."""

from itertools import count
from typing import NamedTuple

from fuzz.generate.choices import Choices, seeded
from reference.ir.types import I8, I32, I64, Type, format_type, integer, real

PATTERN = "calls"
_SCALARS = (integer(1), I8, integer(16), I32, I32, I64, I64, I64, integer(128), real(32), real(64), real(64))
_VECTORS = (
    *(integer(32, 4), integer(32, 4), integer(8, 16), integer(16, 8), integer(64, 2), integer(32, 2), integer(8, 8)),
    *(real(32, 4), real(64, 2), real(32, 2), integer(32, 8), real(32, 8), integer(64, 8), integer(32, 3)),
)
# C passes these as variable arguments without a change.
_VARIABLE = (I32, I64, real(64))
# The most are more than any machine has registers for.
_LIVE_VECTORS = (6, 9, 14, 17, 24, 33, 40)


class Abi(NamedTuple):
    """What a back end offers."""

    conventions: tuple[str, ...]
    # Values of "target-features", each of which adds to the usual ones.
    features: tuple[str, ...]
    takes_variable_vectors: bool


class _Value(NamedTuple):
    type: Type
    text: str

    def __str__(self) -> str:
        return f"{format_type(self.type)} {self.text}"


class _Signature(NamedTuple):
    convention: str
    # Several results are a struct.
    results: tuple[Type, ...]
    params: tuple[Type, ...]
    # `zeroext`, `signext` or nothing, for the narrow integers.
    extension: str = ""
    # With variable arguments, how many of the params are named.
    named: int | None = None

    @property
    def result(self) -> str:
        names = ", ".join(map(format_type, self.results))
        return f"{{ {names} }}" if len(self.results) > 1 else names or "void"

    def passed(self, type_: Type) -> str:
        is_narrow = type_.kind == "int" and not type_.lanes and type_.bits < 32
        return f"{format_type(type_)} {self.extension}".rstrip() if is_narrow else format_type(type_)


def calls_module(seed: int, first: int, cases: int, abi: Abi, byte_pointer: str) -> tuple[str, list[str]]:
    """The text of some cases, and the name of the entry of each. Each follows from the seed and its number."""
    names = [f"calls{number}" for number in range(first, first + cases)]
    return "".join(_Case(seeded(f"{seed} {name}"), name, abi, byte_pointer).text() for name in names), names


class _Case:
    def __init__(self, choices: Choices, name: str, abi: Abi, byte_pointer: str) -> None:
        self.choices, self.name, self.abi, self.byte_pointer = choices, name, abi, byte_pointer
        # A case keeps to a few types, so that they run out of registers.
        self.types = (*choices.some(_SCALARS, choices.between(1, 3)), *choices.some(_VECTORS, choices.below(3)))
        self.functions: list[str] = []
        self.serials = count(1)

    def text(self) -> str:
        choices = self.choices
        signature = _Signature("", choices.some(self.types, choices.between(1, 3)), choices.some(self.types, 4))
        self.define(self.name, signature, self.some_features(), depth=0)
        return "".join(self.functions)

    def some_features(self) -> str:
        return self.choices.pick(self.abi.features) if self.abi.features and self.choices.chance(0.25) else ""

    def signature(self, types: tuple[Type, ...]) -> _Signature:
        choices = self.choices
        convention = choices.pick(self.abi.conventions) if self.abi.conventions and choices.chance(0.5) else ""
        results = choices.some(types, choices.one_of(0, 1, 1, 1, 2, 2, 3, 5))
        params = choices.some(types, choices.one_of(1, 2, 3, 5, 7, 9, 12))
        return _Signature(convention, results, params, choices.one_of("", "zeroext", "signext"))

    def define(self, name: str, signature: _Signature, features: str, depth: int) -> None:
        choices = self.choices
        body = _Body(self, signature, features, depth)
        params = [f"{signature.passed(each.type)} {each.text}" for each in body.values]
        has_memory = not depth and choices.chance(0.3)
        body.fill(has_memory=has_memory)
        linkage = "internal" if depth and choices.chance(0.6) else ""
        attributes = (
            "noinline" if depth and choices.chance(0.5) else "",
            choices.one_of(*[""] * 6, "optsize", "minsize optsize"),
            f'"target-features"="{features}"' if features else "",
        )
        listed = ", ".join([*params, *[f"{self.byte_pointer} %memory"] * has_memory])
        words = ("define", linkage, signature.convention, signature.result, f"@{name}({listed})", *attributes, "{")
        self.functions.append("\n  ".join((" ".join(filter(None, words)), *body.lines)) + "\n}\n")

    def callee(self, signature: _Signature, features: str, depth: int) -> str:
        """The name of a new function, which is defined or only declared."""
        name = f"{self.name}.{next(self.serials)}"
        if signature.named is None and self.choices.chance(0.7):
            self.define(name, signature, features, depth)
            return name
        params = [*map(signature.passed, signature.params[: signature.named]), *["..."] * (signature.named is not None)]
        self.functions.append(f"declare {signature.convention} {signature.result} @{name}({', '.join(params)})\n")
        return name


class _Body:
    def __init__(self, case: _Case, signature: _Signature, features: str, depth: int) -> None:
        self._case, self._choices = case, case.choices
        self._signature, self._features, self._depth = signature, features, depth
        self.values = [_Value(type_, f"%a{place}") for place, type_ in enumerate(signature.params)]
        self.lines: list[str] = []

    def fill(self, *, has_memory: bool) -> None:
        choices = self._choices
        live = self._loaded_vectors() if has_memory else []
        calls = choices.one_of(*((1, 1, 2), (0, 0, 1), (0,))[self._depth])
        ends_in_a_call = bool(calls) and not live and choices.chance(0.3)
        for _ in range(calls - ends_in_a_call):
            self._call_and_keep()
        for (_, address), (value, _) in zip(live, reversed(live), strict=True):
            self.lines.append(f"store {self._combined(value, self._operand(value.type))}, {address}, align 1")
        if ends_in_a_call:
            self._tail_call()
        else:
            self._return()

    def _emit(self, type_: Type, text: str) -> _Value:
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return _Value(type_, f"%v{len(self.lines) - 1}")

    def _loaded_vectors(self) -> list[tuple[_Value, str]]:
        """Values that live across the calls, each with its address."""
        bytes_, type_ = self._case.byte_pointer, self._choices.one_of(integer(32, 4), real(32, 4), integer(8, 16), I64)
        pointer = bytes_ if bytes_ == "ptr" else f"{format_type(type_)}*"
        loaded = []
        for place in range(self._choices.pick(_LIVE_VECTORS)):
            address = self._emit(I8, f"getelementptr i8, {bytes_} %memory, i32 {16 * place - 256}").text
            if pointer != bytes_:
                address = self._emit(I8, f"bitcast {bytes_} {address} to {pointer}").text
            value = self._emit(type_, f"load {format_type(type_)}, {pointer} {address}, align 1")
            loaded.append((value, f"{pointer} {address}"))
        return loaded

    def _combined(self, left: _Value, right: _Value) -> _Value:
        op = self._choices.pick(("fadd", "fsub") if left.type.kind == "float" else ("add", "sub", "xor"))
        return self._emit(left.type, f"{op} {left}, {right.text}")

    def _converted(self, value: _Value, type_: Type) -> _Value:
        """A value of the type that depends on the given one."""
        if value.type == type_:
            return value
        if value.type.lanes:
            lane = self._emit(value.type.scalar, f"extractelement {value}, i32 {self._choices.below(value.type.lanes)}")
            return self._converted(lane, type_)
        if type_.lanes:
            place = f"{self._converted(value, type_.scalar)}, i32 {self._choices.below(type_.lanes)}"
            return self._emit(type_, f"insertelement {self._constant(type_)}, {place}")
        if value.type.kind == "float":
            whole = integer(value.type.bits)
            return self._converted(self._emit(whole, f"bitcast {value} to {format_type(whole)}"), type_)
        if type_.kind == "float":
            return self._emit(type_, f"sitofp {self._converted(value, I32)} to {format_type(type_)}")
        if value.type.bits > type_.bits > 1:  # Its high half must count too.
            value = self._combined(value, self._emit(value.type, f"lshr {value}, {value.type.bits // 2}"))
        op = "trunc" if value.type.bits > type_.bits else self._choices.one_of("zext", "sext")
        return self._emit(type_, f"{op} {value} to {format_type(type_)}")

    def _constant(self, type_: Type) -> _Value:
        numbers = (self._choices.between(1, 99) for _ in range(type_.count))
        lanes = [f"{number}.0" if type_.kind == "float" else str(number & type_.ones) for number in numbers]
        listed = ", ".join(f"{format_type(type_.scalar)} {lane}" for lane in lanes)
        return _Value(type_, f"<{listed}>" if type_.lanes else lanes[0])

    def _operand(self, type_: Type) -> _Value:
        alike = [value for value in self.values if value.type == type_]
        if self._choices.chance(0.1):
            return self._constant(type_)
        value = self._converted(self._choices.pick(alike or self.values), type_)
        return self._combined(value, self._constant(type_)) if self._choices.chance(0.3) else value

    def _call(self, signature: _Signature, features: str, marker: str = "") -> str:
        """It gives the name of the result."""
        name = self._case.callee(signature, features, self._depth + 1)
        arguments = ", ".join(f"{signature.passed(each)} {self._operand(each).text}" for each in signature.params)
        named = ", ".join(map(format_type, signature.params[: signature.named]))
        type_ = signature.result if signature.named is None else f"{signature.result} ({named}, ...)"
        call = " ".join(filter(None, (marker, "call", signature.convention, type_, f"@{name}({arguments})")))
        if signature.results:
            return self._emit(I8, call).text
        self.lines.append(call)
        return ""

    def _call_and_keep(self) -> None:
        case, choices, features = self._case, self._choices, self._features
        signature = case.signature(case.types)
        if choices.chance(0.15):
            vectors = (integer(32, 2), integer(16, 4), real(32, 4)) if case.abi.takes_variable_vectors else ()
            variable = choices.some((*_VARIABLE, *vectors), choices.one_of(1, 2, 3, 9))
            named = signature.params[:3]
            signature = signature._replace(convention="", params=(*named, *variable), named=len(named))
        elif case.abi.features and choices.chance(0.2):
            # Features decide which registers hold a vector, so only integers go from one set to another.
            signature, features = case.signature((I32, I64)), "" if features else choices.pick(case.abi.features)
        result = self._call(signature, features)
        if len(signature.results) == 1:
            self.values.append(_Value(signature.results[0], result))
        for place, type_ in enumerate(signature.results if len(signature.results) > 1 else ()):
            self.values.append(self._emit(type_, f"extractvalue {signature.result} {result}, {place}"))

    def _tail_call(self) -> None:
        """Only `tailcc` promises one between any two prototypes."""
        own, choices = self._signature, self._choices
        other = self._case.signature(self._case.types)._replace(convention=own.convention, results=own.results)
        must = own.convention == "tailcc" and choices.chance(0.7)
        signature = other._replace(extension=own.extension) if must or choices.chance(0.6) else own
        result = self._call(signature, self._features, "musttail" if must else "tail")
        self.lines.append(f"ret {own.result} {result}".rstrip())

    def _return(self) -> None:
        """Every value has a part in some result, or else goes to a callee."""
        results = self._signature.results
        totals = [self._operand(type_) for type_ in results or (I64,)]
        for value in self.values:
            alike = [place for place, total in enumerate(totals) if total.type == value.type]
            place = self._choices.pick(alike or range(len(totals)))
            totals[place] = self._combined(totals[place], self._converted(value, totals[place].type))
        if not results:
            name = f"{self._case.name}.{next(self._case.serials)}"
            self._case.functions.append(f"declare void @{name}(i64)\n")
            self.lines += [f"call void @{name}({totals[0]})", "ret void"]
            return
        whole, returned = self._signature.result, totals[0].text if len(totals) == 1 else "zeroinitializer"
        for place, total in enumerate(totals if len(totals) > 1 else ()):
            returned = self._emit(I8, f"insertvalue {whole} {returned}, {total}, {place}").text
        self.lines.append(f"ret {whole} {returned}")
