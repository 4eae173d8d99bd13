"""Parse a module, as any release from 10 on prints it or as people write it."""

from collections import Counter
from dataclasses import dataclass, field

from reference.errors import Unsupported
from reference.ir.accesses import WRITERS
from reference.ir.data_layout import DEFAULT_LAYOUT, DataLayout
from reference.ir.function import ALIAS_METADATA, LOOP_HINTS, Function, Param
from reference.ir.types import VOID
from reference.ir.validate import first_problem, require_modelled_calls, require_modelled_memory
from reference.ir.values import Input
from reference.ir.vscale import VSCALES, judged_vscales, without_vscale_range
from reference.syntax.keywords import TOP_LEVEL
from reference.syntax.parse_aggregates import AggregateParser
from reference.syntax.parse_attributes import (
    FLOAT_MODE,
    at_function_attribute,
    parse_convention,
    parse_function_attribute,
    parse_result_attributes,
    parse_value_attributes,
    restricts_memory,
)
from reference.syntax.parse_body import BodyParser, Surroundings
from reference.syntax.parse_calls import Declaration
from reference.syntax.parse_inputs import InputParser
from reference.syntax.parse_values import parse_type
from reference.syntax.tokens import END, Tokens, name_of, triple_of
from reference.syntax.vocabulary import Place, Treatment, supported, treatment_of

# The loop vectorizer takes either hint as leave to reorder floating point.
_VECTORIZE_HINTS = ('!"llvm.loop.vectorize.enable"', '!"llvm.loop.vectorize.width"')


@dataclass
class Module:
    """`names` lists every definition in order. Each is in `functions` or in `unsupported`.

    `called_only_here` are the internal functions that the module itself uses, so that LLVM knows all their callers.
    """

    names: list[str] = field(default_factory=list)
    functions: dict[str, Function] = field(default_factory=dict)
    unsupported: dict[str, str] = field(default_factory=dict)
    triple: str = ""
    layout: DataLayout = DEFAULT_LAYOUT
    called_only_here: set[str] = field(default_factory=set)
    text: str = field(default="", repr=False, compare=False)


def parse_module(text: str, layout: str = "") -> Module:
    """Raises `InvalidIR`, with a line and a column, for IR that is malformed or ill typed.

    `layout` takes the place of the module's own, as it does in `opt` under `-data-layout` or `-mtriple`.
    """
    return ModuleParser(text, layout).module


class ModuleParser:
    """Beside the module it keeps what is needed to put a changed function back into the text."""

    def __init__(self, text: str, layout: str = "") -> None:
        self.tokens = Tokens(text)
        self.module = Module(text=text)
        self.surroundings = Surroundings()
        self.spans: dict[str, tuple[int, int]] = {}
        self.linkage: dict[str, str] = {}
        self._layout = ""
        self._declared: list[tuple[str, int]] = []
        while self.tokens.peek() != END:
            self._skim()
        self.module.layout = self.surroundings.layout = DataLayout.of(layout or self._layout, self.module.triple)
        self._types = AggregateParser(self.tokens, self.surroundings.metadata, self.surroundings.layout)
        for name, start in self._declared:
            self._declaration(name, start)
        for name, (start, _) in self.spans.items():
            self.tokens.position = start + 1
            self.module.names.append(name)
            try:
                self.module.functions[name] = self._definition(name)
            except Unsupported as error:
                self.module.unsupported[name] = str(error)
        if local := [name for name in self.spans if {"internal", "private"} & set(self.linkage[name].split())]:
            mentions = Counter(name_of(token) for token in self.tokens.items if token.startswith("@"))
            self.module.called_only_here = {name for name in local if mentions[name] > 1}

    def _skim(self) -> None:
        """Notes where one top-level item is. Attribute groups and metadata follow their uses."""
        tokens = self.tokens
        start, token = tokens.position, tokens.peek()
        if token in ("define", "declare"):
            self._skim_function()
        elif tokens.accept("attributes"):
            group = tokens.next()
            tokens.expect("=")
            self.surroundings.groups[group] = tokens.position
            tokens.skip_group()
        elif tokens.accept("target"):
            key = tokens.next()
            tokens.expect("=")
            if key == "triple":
                self.module.triple = triple_of(tokens.next())
            else:
                self._layout = tokens.next().strip('"')
        elif token in TOP_LEVEL or (token[0] in "@%$!^" and tokens.peek(1) == "="):
            self.surroundings.metadata[token] = start + 2
            tokens.next()
            self._skip_to_next_item()
        else:
            raise tokens.unexpected("'define', 'declare' or another top-level item")

    def _skip_to_next_item(self) -> None:
        tokens = self.tokens
        while (
            (token := tokens.peek()) and token not in TOP_LEVEL and not (token[0] in "@%$!^" and tokens.peek(1) == "=")
        ):
            tokens.skip_group()

    def _skim_function(self) -> None:
        tokens = self.tokens
        start, keyword = tokens.position, tokens.next()
        while tokens.peek()[:1] != "@":
            if tokens.peek() in ("define", "declare"):
                raise tokens.unexpected("a function's name")
            tokens.skip_group()
        name = name_of(tokens.next())
        if tokens.peek() != "(":
            raise tokens.unexpected("'('")
        tokens.skip_group()
        if keyword == "declare":
            self._declared.append((name, start))
            self._skip_to_next_item()
            return
        while tokens.peek() != "{":
            if tokens.peek() in ("define", "declare"):
                raise tokens.unexpected("'{'")
            if tokens.skip_group() == ["!"]:  # the braces of inline metadata are no body
                tokens.skip_group()
        tokens.skip_group()
        if name in self.spans:
            raise tokens.error(f"@{name} is defined twice", start)
        self.spans[name] = (start, tokens.position - 1)
        self.surroundings.declarations[name] = Declaration(refusal="which the module defines")

    def _header(self, name: str) -> Function:
        tokens = self.tokens
        self.linkage[name] = ""
        self._skip_metadata()
        while treatment_of(Place.LINKAGE, tokens.peek()):
            self.linkage[name] += f" {tokens.next()}"
        convention = parse_convention(tokens)
        result_attributes = parse_result_attributes(tokens)
        result = parse_type(tokens)
        if name_of(tokens.peek() or "?") != name:
            raise tokens.unexpected("the function's name")
        tokens.next()
        tokens.expect("(")
        params: list[Param] = []
        while not tokens.accept(")"):
            if params:
                tokens.expect(",")
            if tokens.peek() == "...":
                raise Unsupported("variable arguments")
            type_ = parse_type(tokens)
            if type_ == VOID:
                raise tokens.error("an argument cannot be void", tokens.position - 1)
            attributes = parse_value_attributes(tokens)
            named = tokens.peek()[:1] == "%"
            params.append(Param(type_, name_of(tokens.next()) if named else str(_next_number(params)), attributes))
        return Function(name, tuple(params), result, (), result_attributes, convention=convention)

    def _skip_metadata(self) -> None:
        """Passes what is attached to a function as a whole."""
        tokens = self.tokens
        while tokens.peek()[:1] == "!":
            kind = tokens.next()
            if supported(Place.METADATA, kind) is not Treatment.HARMLESS:
                raise Unsupported(f"the metadata {kind} on a function")
            if not tokens.next()[1:].isdigit():
                tokens.skip_group()

    def _declaration(self, name: str, start: int) -> None:
        tokens, declaration = self.tokens, Declaration()
        tokens.position = start + 1
        if not name.startswith("llvm."):
            try:
                header = self._header(name)
                words: list[str] = []
                while at_function_attribute(tokens):
                    words += parse_function_attribute(tokens, self.surroundings.groups)
                declaration = Declaration(header, tuple(words))
            except Unsupported as error:
                declaration = Declaration(refusal=f"whose declaration uses {error}")
        self.surroundings.declarations.setdefault(name, declaration)

    def _definition(self, name: str) -> Function:
        tokens = self.tokens
        header = self._header(name)
        words: list[str] = []
        while tokens.peek() != "{":
            if tokens.peek()[:1] == "!":
                self._skip_metadata()
            else:
                words += parse_function_attribute(tokens, self.surroundings.groups)
        body = BodyParser(self._types, self.surroundings, _next_number(list(header.params)))
        function = header._replace(blocks=body.blocks(), layout=self.module.layout._replace(triple=""))
        if self.module.layout.triple and function.has_pointers and not self.module.layout.has_plain_pointers:
            raise Unsupported(f"pointers under the triple {self.module.triple[:60]} with no `target datalayout`")
        if problem := first_problem(function):
            raise tokens.error(problem[1], body.places[id(problem[0])])
        if not function.has_pointers:
            words = [word for word in words if word[0] != "!"]
        self._refuse_unmodelled(function, words)
        if body.has_alias_metadata and any(each.op in WRITERS or each.op == "call" for each in function.instructions()):
            words.append(ALIAS_METADATA)
        if body.has_loop_hints and _carries_floats(function) and any(hint in tokens.text for hint in _VECTORIZE_HINTS):
            words.append(LOOP_HINTS)
        if not function.scalable or judged_vscales(words) == VSCALES:
            words = list(without_vscale_range(words))
        kept = dict.fromkeys(word for word in words if word != FLOAT_MODE)
        return function._replace(attributes=tuple(kept))

    def _refuse_unmodelled(self, function: Function, words: list[str]) -> None:
        if FLOAT_MODE in words and any(type_.kind == "float" for type_ in function.types()):
            raise Unsupported(FLOAT_MODE)
        if function.scalable and not judged_vscales(words):
            raise Unsupported("a vscale_range that starts above 4")
        if any(map(restricts_memory, words)) and any(each.op == "call" for each in function.instructions()):
            raise Unsupported("a call in a function with restricted memory effects")
        require_modelled_calls(function)
        require_modelled_memory(function)


def _carries_floats(function: Function) -> bool:
    return any(each.op == "phi" and each.type.kind == "float" for each in function.instructions())


def _next_number(params: list[Param]) -> int:
    return max((int(param.name[:18]) + 1 for param in params if param.name.isdigit()), default=0)


def parse_input(text: str, function: Function) -> Input:
    """Arguments as in `i8 3, ptr to i32 7`, after `vscale 2, ` for scalable vectors."""
    return InputParser(text, function).input()
