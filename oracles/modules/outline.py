"""Where a module's functions lie in its text. It needs only tokens, so it works on any IR that LLVM reads."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from reference.syntax.tokens import END, Tokens, name_of, triple_of

_TERMINATORS = frozenset(
    ("ret", "br", "switch", "indirectbr", "invoke", "callbr", "resume", "catchret", "cleanupret", "unreachable")
)
_OPERATION = re.compile(
    r"^  (?:%.*? = )?(?:\w*tail )?(?P<opcode>[a-z_]+)(?:.*@llvm\.(?P<intrinsic>[a-z_]+\w*(?:\.[a-z_]+\b)*))?",
    re.MULTILINE,
)
_CONVENTION = re.compile(r"\w+cc|\w+_pcs")
_WAYS_TO_CALL = {"musttail": "musttail", "tail": "tail", "...": "variadic"}
_DEPTH_CHANGES = {"{": 1, "}": -1}


class Definition(NamedTuple):
    """`start`, `body` and `end` are the offsets of `define`, of the opening brace, and past the closing one."""

    start: int
    body: int
    end: int
    # The tokens from `define` to the closing brace.
    tokens: tuple[str, ...]
    # The lines of its body, less labels. LLVM prints nearly every instruction on one line.
    size: int


class Outline:
    def __init__(self, text: str) -> None:
        self.text = text
        self._tokens = Tokens(text)
        self.definitions = dict(self._definitions())
        self.triple = next((triple_of(after[2]) for after in self._after("target", 3) if after[0] == "triple"), "")

    def _after(self, keyword: str, count: int) -> Iterator[list[str]]:
        items = self._tokens.items
        return (items[at + 1 : at + 1 + count] for at, token in enumerate(items) if token == keyword)

    def _definitions(self) -> Iterator[tuple[str, Definition]]:
        items = self._tokens.items
        start, opening, depth, name = None, 0, 0, ""
        for at, token in enumerate(items):
            if token == "define" and depth == 0:
                start, name = at, ""
            elif token.startswith("@") and not name:
                name = name_of(token)
            elif token == "{" and depth == 0:
                opening = at
            depth += _DEPTH_CHANGES.get(token, 0)
            # A header may hold braces too, for a struct or metadata, but only a body holds a terminator.
            if token == "}" and depth == 0 and start is not None and not _TERMINATORS.isdisjoint(items[opening:at]):
                yield name, self._definition(start, opening, at)
                start = None

    def _definition(self, start: int, opening: int, closing: int) -> Definition:
        first, body, last = map(self._tokens.offset, (start, opening, closing))
        lines = (line.partition(";")[0].strip() for line in self.text[body + 1 : last].splitlines())
        size = sum(1 for line in lines if line and not line.endswith(":") and not line.startswith("ret "))
        return Definition(first, body, last + 1, tuple(self._tokens.items[start : closing + 1]), size)

    @property
    def size(self) -> int:
        return sum(each.size for each in self.definitions.values())

    def operations(self) -> list[str]:
        """The opcodes and intrinsics in the bodies, in order and without repeats, if LLVM printed the text."""
        bodies = (self.text[each.body : each.end] for each in self.definitions.values())
        found = (match for body in bodies for match in _OPERATION.finditer(body))
        return list(dict.fromkeys(match["intrinsic"] or match["opcode"] for match in found))

    def conventions(self) -> list[str]:
        """The calling conventions that the definitions use, beside C's."""
        return sorted(
            {token for each in self.definitions.values() for token in each.tokens if _CONVENTION.fullmatch(token)}
        )

    def without_conventions(self, conventions: Collection[str]) -> str:
        return re.sub(rf"(?<= )(?:{'|'.join(conventions)}) ", "", self.text)

    def ways_to_call(self) -> list[str]:
        """Whether it has tail calls and variable arguments."""
        tokens = {token for each in self.definitions.values() for token in each.tokens}
        return [word for token, word in _WAYS_TO_CALL.items() if token in tokens]

    def attribute_tokens(self) -> Iterator[str]:
        """What the attribute groups hold that the definitions use."""
        used = {token for each in self.definitions.values() for token in each.tokens if token.startswith("#")}
        return (token for group in used for token in self._groups.get(group, ()))

    def string_attributes(self, name: str) -> dict[str, str]:
        """Those of a definition that have a value, such as `target-cpu`, whether they stand in it or in a group."""
        own = self.definitions[name].tokens
        tokens = [each for token in own for each in self._groups.get(token, (token,))]
        triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
        return {key.strip('"'): value.strip('"') for key, sign, value in triples if sign == "=" and key[0] == '"'}

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        items = self._tokens.items
        starts = (at for at, token in enumerate(items) if token == "attributes")
        return {items[at + 1]: list(takewhile(lambda x: x not in ("}", END), islice(items, at, None))) for at in starts}

    def only(self, names: Collection[str]) -> str:
        """The text with the other functions' bodies emptied. Lines keep their numbers, and all else stays valid."""
        # Something outside refers to a block of these functions, so their bodies have to stay.
        pinned = [after[1] for after in self._after("blockaddress", 2)]
        pinned += [after[0] for after in self._after("uselistorder_bb", 1)]
        kept = {*names, *(name_of(token) for token in pinned if token)}
        pieces, copied = [], 0
        for name, each in self.definitions.items():
            if name not in kept:
                line_ends = "\n" * self.text.count("\n", each.body, each.end)
                pieces += [self.text[copied : each.body], "{ unreachable", line_ends, " }"]
                copied = each.end
        return "".join([*pieces, self.text[copied:]])

    def without_assembly(self) -> str:
        """The text with each string of assembly emptied. The assembler has many ways to read a file of the host's."""
        items, pieces, copied = self._tokens.items, [], 0
        is_due = False
        for at, token in enumerate(items):
            if is_due and token.startswith('"') and token.strip('"\n'):
                offset = self._tokens.offset(at)
                # Lines keep their numbers.
                pieces += [self.text[copied:offset], '""', "\n" * token.count("\n")]
                copied = offset + len(token)
            # LLVM needs no space between a number or a type and the keyword, and takes a zero byte for a space.
            is_due = token.endswith("asm") or (is_due and (token.isidentifier() or token == "\0"))
        return "".join([*pieces, self.text[copied:]])

    def function_at(self, line: int) -> str | None:
        offset = sum(len(each) + 1 for each in self.text.split("\n")[: line - 1])
        return next((name for name, each in self.definitions.items() if each.body <= offset < each.end), None)

    def renamed(self, old: str, new: str) -> str:
        """The text with the two global names swapped, so that it does no harm if `new` is in use."""
        swapped = {old: new, new: old}
        pieces, copied = [], 0
        for at, token in enumerate(self._tokens.items):
            # A comdat usually has the name of its function.
            if len(token) > 1 and token[0] in "@$" and (name := swapped.get(name_of("@" + token[1:]))):
                offset = self._tokens.offset(at)
                pieces += [self.text[copied:offset], token[0], name]
                copied = offset + len(token)
        return "".join([*pieces, self.text[copied:]])
