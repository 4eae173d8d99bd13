"""Find where functions lie in C++, be it a whole file or the few lines of a hunk."""

import re
from typing import NamedTuple

_NOT_CODE = re.compile(
    r"""//(?:\\\n|.)*|/\*(?s:.*?)(?:\*/|\Z)|R"(\w*)\((?s:.*?)\)\1"|"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\.\w*|[^'\\\n])'"""
)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)(?:\\\n|.)*", re.MULTILINE)
_BRACKETS = re.compile(r"\([^()]*\)|\{[^{}]*\}|\[\[.*?\]\]")
_ANGLES = re.compile(r"(?<!operator)(?<!operator<)<[^<>]*>")
# In an outline, `@` stands for a pair of parentheses with all that they hold.
_NAME = re.compile(r"(?<![\w~])((?:\w+\s*::\s*)*)(operator\b\s*(?:@\s*(?=@)|[^@]+)|~?[A-Za-z_]\w*)\s*@")
_MACRO = re.compile(r"[A-Z_0-9]+|__attribute__|__declspec|alignas|decltype")
_STATEMENT = re.compile(r"\b(?:if|else|for|while|do|switch|case|return|new|static_assert)\b|[=.?|,]|->|<<|\bcl::")
_CLASS = re.compile(r"\b(?:class|struct|union)\s+(?:[A-Z_]{2,}[\s@]+(?!final)(?=\w))*((?:\w+\s*::\s*)*\w*)")
_NAMESPACE = re.compile(r'\bnamespace\b|\bextern\s*"')
_EVENT = re.compile(r"[{};]|^#\w+", re.MULTILINE)
# In a hunk, a brace or a word in the first column, unless it is a label, ends all the functions before it.
_EVENT_IN_HUNK = re.compile(r"^(?:(?=\})|(?=[A-Za-z_])(?!\w+:(?!:)))|[{};]|^#\w+", re.MULTILINE)


class Function(NamedTuple):
    name: str
    # Offsets in the code.
    start: int
    end: int
    has_body: bool


class _Scope(NamedTuple):
    # One of namespace, class, function, block, unknown, and value for braces that a statement goes on after.
    kind: str
    name: str = ""
    start: int = 0


def without_comments(text: str) -> str:
    """The text with comments dropped and literals emptied. Lines keep their numbers."""
    return _NOT_CODE.sub(lambda found: ("" if found[0][0] == "/" else '""') + "\n" * found[0].count("\n"), text)


def functions_in(code: str, heading: str | None) -> list[Function]:
    """The definitions and declarations in code without comments. `heading` is a hunk's, or None for a whole file."""
    code = _DIRECTIVE.sub(lambda found: f"#{found[1]}".ljust(len(found[0])), code)
    found: list[Function] = []
    scopes = _scopes_under(heading or "")
    # The scopes at each open `#if`, since each of its branches may open the same brace.
    at_conditions: list[list[_Scope]] = []
    start = 0
    for event in (_EVENT if heading is None else _EVENT_IN_HUNK).finditer(code):
        sign, at = event[0], event.start()
        in_body = bool(scopes) and scopes[-1].kind in ("function", "block", "value")
        if sign.startswith("#if"):
            at_conditions.append(list(scopes))
        elif sign.startswith("#el") and at_conditions:
            scopes = list(at_conditions[-1])
        elif sign == "#endif":
            at_conditions = at_conditions[:-1]
        elif sign == "{":
            scopes.append(_Scope("block") if in_body else _scope_of(code, start, at, scopes))
            start = at + 1
        elif sign == "}":
            start = at + 1
            # What a hunk's heading opened may hold braces that the hunk does not show.
            if scopes and scopes[-1].start >= 0:
                closed = scopes.pop()
                if closed.kind == "function":
                    found.append(Function(closed.name, closed.start, at + 1, has_body=True))
                elif closed.kind == "value":
                    start = closed.start
        elif sign == ";":
            if not in_body and (declared := _scope_of(code, start, at, scopes)).kind == "function":
                found.append(Function(declared.name, declared.start, at + 1, has_body=False))
            start = at + 1
        elif not sign and scopes and (in_body or code[at] == "}" or scopes[-1].start < 0):
            end = at + (code[at] == "}")
            found += [Function(name, max(first, 0), end, True) for kind, name, first in scopes if kind == "function"]
            scopes, start = [], at
    if not scopes and (last := _scope_of_unfinished(code, start)).kind == "function":
        scopes = [last] if last.start == 0 or code[last.start - 1] == "\n" else []
    return found + [Function(name, max(at, 0), len(code), True) for kind, name, at in scopes if kind == "function"]


def _scopes_under(heading: str) -> list[_Scope]:
    """The function or class that a hunk starts in. Its start is negative, since the hunk does not show it."""
    code = without_comments(heading).rstrip()
    scope = _scope_of_unfinished(code.removesuffix("{"), 0)
    return [scope._replace(start=-1)] if scope.name and not code.endswith((";", "}")) else []


def _scope_of_unfinished(code: str, start: int) -> _Scope:
    code += ")" * (code.count("(", start) - code.count(")", start))
    return _scope_of(code, start, len(code), [])


def _scope_of(code: str, start: int, end: int, around: list[_Scope]) -> _Scope:
    """What a brace opens that follows this part of the code."""
    head = _outline(code[start:end])
    if "(" in head:
        return _Scope("value", start=start)
    if ")" in head:
        return _Scope("unknown")
    classes = [scope.name for scope in around if scope.kind == "class" and scope.name]
    for found in _NAME.finditer(head):
        qualifier, name = "".join(found[1].split()), " ".join(found[2].split()).replace("@", "()").replace(" ()", "()")
        owner = ("::".join(classes) + "::" + qualifier).strip(":").rpartition("::")[2]
        if _MACRO.fullmatch(name) and name != owner and not qualifier:
            continue
        # A macro's use, a label or a directive may come first, and none of them ends with a semicolon.
        leading = re.match(r"(?s:.*(?:@ *\n|(?<!:):(?!:)|#\w+))?", head[: found.start()])
        first = leading.end() if leading else 0
        result = head[first : found.start()]
        # A name in the first column has its type on the line before, which a hunk may not show.
        is_unindented = start + found.start() == 0 or code[start + found.start() - 1] == "\n"
        needs_no_type = is_unindented or name.lstrip("~") == owner or name.startswith("operator")
        if _STATEMENT.search(f"{result} {qualifier}{name.partition('operator')[0]}"):
            break
        if not (result.strip() or qualifier or needs_no_type):
            break
        if re.search(r"@[\s\w]*:(?!:)(?s:.*)\w\s*\Z", head[found.end() - 1 :]):
            return _Scope("value", start=start)  # A member's initialiser has braces.
        first = end - len(code[start + first : end].lstrip())
        # A hunk's heading names only the outermost class, and a member of that one is indented once.
        if around and around[0].start < 0 and not code.endswith("\n" + "  " * len(around), 0, first):
            classes = [scope.name for scope in around[1:] if scope.kind == "class" and scope.name]
        return _Scope("function", "::".join([*classes, qualifier + name]), first)
    if _NAMESPACE.search(head):
        return _Scope("namespace")
    if (named := _CLASS.search(head)) and "=" not in head:
        return _Scope("class", "".join(named[1].split()))
    return _Scope("unknown")


def _outline(head: str) -> str:
    """The text with what is in brackets blanked. Offsets stay the same."""
    for pairs in (_BRACKETS, _ANGLES):
        count = 1
        while count:
            head, count = pairs.subn(lambda pair: ("@" if pair[0][0] in "({" else "").ljust(len(pair[0])), head)
    return head
