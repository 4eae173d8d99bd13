"""Read how a function is defined or called, from a line as LLVM prints it. Types stay text, so any can be spelt."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reference.errors import InvalidIR, Unsupported
from reference.ir.types import PTR, VOID, Type
from reference.syntax.parse_values import parse_type
from reference.syntax.tokens import Tokens

_ABI_WORD = re.compile(r"zeroext|signext|noext|inreg|sret(\(.*\))?")
_CONVENTION = re.compile(r"\w*cc|\w+_pcs")
_VALUE = re.compile(r"[-%<{\[\d]|(true|false|zeroinitializer|splat)\b")
_DEPTHS = {**dict.fromkeys("([{<", 1), **dict.fromkeys(")]}>", -1)}
_MOST_MEMBERS, _MOST_LANES = 64, 256


class Passed(NamedTuple):
    """A parameter or a result. `abi` holds words such as `zeroext`, each with a space before it."""

    type: str
    abi: str = ""

    def __str__(self) -> str:
        return self.type + self.abi


class Prototype(NamedTuple):
    convention: str
    result: Passed
    params: tuple[Passed, ...]
    # For a call with variable arguments, how many of the `params` are named.
    named: int | None = None

    @property
    def opening(self) -> str:
        """The words that stand before the name of the function."""
        return f"{self.convention}{self.result.abi} {self.result.type}".strip()

    def listed(self, values: tuple[str, ...] | None = None) -> str:
        """The arguments of a call, or without `values` the parameters of a declaration."""
        if values is not None:
            return ", ".join(f"{param} {value}" for param, value in zip(self.params, values, strict=True))
        return ", ".join((*map(str, self.params[: self.named]), *(() if self.named is None else ("...",))))

    def call(self, callee: str, values: tuple[str, ...]) -> str:
        named = (param.type for param in self.params[: self.named])
        function_type = "" if self.named is None else f" ({', '.join((*named, '...'))})"
        return f"call {self.opening}{function_type} @{callee}({self.listed(values)})"


class Member(NamedTuple):
    """A scalar or a vector in a type. `path` is what `extractvalue` takes for it, and is empty for the type itself."""

    path: str
    type: Type


def split(text: str, separator: str) -> list[str]:
    """The parts between those separators that are outside all brackets."""
    parts, depth, start = [], 0, 0
    for at, character in enumerate(text):
        depth += _DEPTHS.get(character, 0)
        if character == separator and depth == 0:
            parts.append(text[start:at])
            start = at + 1
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def read_prototype(opening: str, listed: str) -> tuple[Prototype, tuple[str, ...]]:
    """From the text before a function's name and that between its brackets. It also gives the values or the names."""
    words = split(opening, " ")
    convention = words.pop(0) if _CONVENTION.fullmatch(words[0]) else ""
    named = len(split(words.pop()[1:-1], ",")) - 1 if words[-1].endswith("...)") else None
    *abi, result = words
    if odd := [word for word in abi if not _ABI_WORD.fullmatch(word)]:
        raise Unsupported(f"the word {odd[0]}")
    params, values = [], []
    for part in split(listed, ","):
        type_, *rest = split(part, " ")
        own = [word for word in rest if _ABI_WORD.fullmatch(word)]
        value = " ".join(rest[len(own) :])
        if not _VALUE.match(value):
            raise Unsupported(f"the parameter {part[:60]}")
        params.append(Passed(type_, "".join(f" {word}" for word in own)))
        values.append(value)
    returned = Passed(result, "".join(f" {word}" for word in abi))
    return Prototype(convention, returned, tuple(params), named), tuple(values)


def plain_type(text: str) -> Type:
    """A scalar or a vector. Raises `Unsupported` for any other type."""
    try:
        type_ = parse_type(Tokens(text))
    except InvalidIR:
        raise Unsupported(f"the type {text[:60]}") from None
    if type_.kind == "pair" or (type_.kind == "ptr" and type_.lanes) or type_.lanes > _MOST_LANES:
        raise Unsupported(f"the type {text[:60]}")
    return type_


def members_of(text: str, named_types: Mapping[str, str]) -> list[Member]:
    members: list[Member] = []
    for member in _members(text, named_types, ""):
        if len(members) == _MOST_MEMBERS or (member.path and member.type == PTR):
            raise Unsupported(f"a struct with a pointer, or of more than {_MOST_MEMBERS} members")
        members.append(member)
    return [member for member in members if member.type != VOID]


def _members(text: str, named_types: Mapping[str, str], path: str) -> Iterator[Member]:
    text = named_types.get(text, text)
    if array := re.fullmatch(r"\[(\d+) x (.*)\]", text):
        parts = [array[2]] * min(int(array[1]), _MOST_MEMBERS + 1)
    elif struct := re.fullmatch(r"<?\{(.*)\}>?", text):
        parts = split(struct[1], ",")
    else:
        yield Member(path, plain_type(text))
        return
    for index, part in enumerate(parts):
        yield from _members(part, named_types, f"{path}, {index}")
