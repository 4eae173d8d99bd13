"""Cut IR text into tokens, and keep a place among them."""

import re
from itertools import islice

from reference.errors import InvalidIR
from reference.ir.types import Type

MAX_CHARACTERS = 16 * 1024 * 1024
MAX_NESTING = 100

# A comment that is never closed is one token, so that the search for its end is not made again at each `/*`.
_TOKEN = re.compile(
    r"""(?:\s+|;[^\n]*|/\*.*?\*/)*+
        ( /\*.* | [%@!$^\#]?(?:"[^"]*"|[-\w$.\\]+(?:(?<=\d[eE])\+\d+)?) | \S | \Z )""",
    re.VERBOSE | re.ASCII | re.DOTALL,
)
_PLAIN_NAME = re.compile(r"[-a-zA-Z$._][-\w$.]*", re.ASCII)
_TRIPLE = re.compile(r'"(\w[-\w]*(?:\.[-\w]+)*)"', re.ASCII)
_CLOSER = {"(": ")", "[": "]", "{": "}", "<": ">"}
_CLOSERS = frozenset(_CLOSER.values())
END = ""


def name_of(token: str) -> str:
    """A name without its sigil, and with quotes only where it needs them."""
    name = token[1:] if token[0] in "%@" else token
    return name[1:-1] if name[:1] == '"' and _PLAIN_NAME.fullmatch(name[1:-1]) else name


def triple_of(token: str) -> str:
    """The triple in a string. It goes into commands, so one with any odd character counts as none."""
    return found[1] if (found := _TRIPLE.fullmatch(token)) else ""


class Tokens:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise InvalidIR(f"more than {MAX_CHARACTERS >> 20} MiB of IR; split it with llvm-extract", 1, 1)
        if "\0" in text[:8]:
            raise InvalidIR("this is not UTF-8 text (UTF-16, perhaps); save it as UTF-8", 1, 1)
        self.text = text
        # Spare ends let a look ahead go unchecked.
        self.items: list[str] = [*_TOKEN.findall(text), END, END, END]
        self.position = 0
        self.has_stars = "*" in self.items
        # The types that have been read, by their tokens.
        self.types: dict[tuple[str, ...], Type] = {}
        self._offsets: list[int] = []
        self._matches = _TOKEN.finditer(text)

    def peek(self, ahead: int = 0) -> str:
        return self.items[self.position + ahead]

    def next(self) -> str:
        token = self.items[self.position]
        if token == END:
            raise self.error("unexpected end of file")
        self.position += 1
        return token

    def accept(self, token: str) -> bool:
        if self.items[self.position] != token:
            return False
        self.position += 1
        return True

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if not self.accept(token):
                raise self.unexpected(f"'{token}'")

    def number(self) -> int:
        token = self.peek()
        digits = token.removeprefix("-")
        # Python refuses to convert more digits than this, and no supported width needs them.
        if not (digits.isascii() and digits.isdigit() and len(digits) < 2000):
            raise self.unexpected("an integer")
        self.position += 1
        return int(token)

    def skip_group(self) -> list[str]:
        """Passes one token or, from an opening bracket, all up to its partner."""
        items, start, end, waiting = self.items, self.position, self.position, []
        while True:
            token = items[end]
            end += 1
            if token in _CLOSER:
                waiting.append(_CLOSER[token])
                if len(waiting) > MAX_NESTING:
                    raise self.error(f"nested more than {MAX_NESTING} deep", end)
            elif token in _CLOSERS and (not waiting or waiting.pop() != token):
                raise self.error(f"unbalanced '{token}'", end - 1)
            elif token == END:
                raise self.error("unexpected end of file", end - 1)
            if not waiting:
                self.position = end
                return items[start:end]

    def offset(self, position: int) -> int:
        """Found on demand, since only messages need it."""
        missing = max(position + 1 - len(self._offsets), 0)
        self._offsets.extend(match.start(1) for match in islice(self._matches, missing))
        return self._offsets[position] if position < len(self._offsets) else len(self.text)

    def error(self, message: str, position: int | None = None) -> InvalidIR:
        offset = self.offset(self.position if position is None else position)
        line = self.text.count("\n", 0, offset) + 1
        return InvalidIR(message, line, offset - self.text.rfind("\n", 0, offset))

    def unexpected(self, wanted: str) -> InvalidIR:
        found = f"{self.peek()[:40]!r}" if self.peek() else "the end of the file"
        return self.error(f"expected {wanted}, found {found}")
