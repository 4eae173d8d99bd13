"""A function as a C program. It includes no header, so clang needs no C library for the target."""

import textwrap
from collections.abc import Callable, Iterator, Sequence

from reference.ir.function import Block, Function, Instruction
from reference.ir.types import Type
from triage.c_reproducer.expressions import Expressions
from triage.c_reproducer.inputs import Example
from triage.c_reproducer.spelling import Inexpressible, Spelling

_COLUMNS = 100
# Of a longer vector only the wrong lanes are printed.
_LANES_TO_PRINT = 4
_BYTE_ORDER = '_Static_assert(__BYTE_ORDER__ == __ORDER_{}_ENDIAN__, "the expected value depends on byte order");'


class Source:
    """With `by_pointer`, values go through memory, which keeps an ABI from turning a short vector into an integer."""

    def __init__(self, function: Function, has_builtin: Callable[[str], bool], *, by_pointer: bool) -> None:
        self.function, self.by_pointer = function, by_pointer
        self.spelling = Spelling(function)
        self.expressions = Expressions(self.spelling, has_builtin)
        self.result = self.spelling.name(function.result)
        self.definition = list(self._definition())
        # So far only the types that the function itself needs have been named.
        self.alone = _joined(list(self.spelling.typedefs.values()), self.definition)

    def program(self, example: Example) -> str:
        """Its `main` prints the expected and the actual result, and returns 1 if they differ."""
        names = [f"in{position}" for position in range(len(example.arguments))]
        # These are not static, so the optimizer cannot take them for constants.
        data = [
            f"{self.spelling.name(value.type)} {name} = {self.spelling.initializer(value)};"
            for name, value in zip((*names, "expected"), (*example.arguments, example.expected), strict=True)
        ]
        main = [*self._call(names), *self._report()]
        return self._text(["int printf(const char *, ...);"], data, main)

    def search(self, examples: Sequence[Example]) -> str:
        """Its `main` returns the place of the first example that goes wrong, counted from 1."""
        columns = zip(*((*example.arguments, example.expected) for example in examples), strict=True)
        names = [*(f"in{position}" for position in range(len(self.function.params))), "expected"]
        data = [
            f"{self.spelling.name(values[0].type)} {name}[] = {{{', '.join(map(self.spelling.initializer, values))}}};"
            for name, values in zip(names, columns, strict=True)
        ]
        lane = "[lane]" if self.function.result.lanes else ""
        main = [
            f"for (int i = 0; i < {len(examples)}; i++) {{",
            *self._call([f"{name}[i]" for name in names[:-1]]),
            f"for (int lane = 0; lane < {self.function.result.count}; lane++)",
            f"  if ({self._bits(f'got{lane}')} != {self._bits(f'expected[i]{lane}')}) return i + 1;",
            "}",
            "return 0;",
        ]
        return self._text([], data, main)

    def _text(self, declarations: list[str], data: list[str], main: list[str]) -> str:
        casts = (each for each in self.function.instructions() if each.op == "bitcast")
        if any(each.type.count != each.operands[0].type.count for each in casts):
            declarations = [*declarations, _BYTE_ORDER.format("BIG" if self.function.layout.big_endian else "LITTLE")]
        if self.function.result.kind == "float":
            declarations = [*declarations, self._bits_macro()]
        head = [*self.spelling.typedefs.values(), *declarations]
        return _joined(head, self.definition, data, ["int main(void) {", *(f"  {line}" for line in main), "}"])

    def _call(self, arguments: list[str]) -> list[str]:
        if self.by_pointer:
            return [f"{self.result} got;", f"f({', '.join(f'&{each}' for each in ('got', *arguments))});"]
        return [f"{self.result} got = f({', '.join(arguments)});"]

    def _bits(self, lane: str) -> str:
        """Floats are compared as bits, which tells the two zeros apart."""
        return f"BITS({lane})" if self.function.result.kind == "float" else lane

    def _bits_macro(self) -> str:
        type_ = self.function.result
        integer, real = self.spelling.name(Type("int", type_.bits)), self.spelling.name(type_.scalar)
        return f"#define BITS(x) __builtin_bit_cast({integer}, ({real})(x))"

    def _report(self) -> list[str]:
        type_ = self.spelling.held(self.function.result)
        lane = "[i]" if type_.lanes else ""
        expected, got = self._bits(f"expected{lane}"), self._bits(f"got{lane}")
        word = self.spelling.name(Type("int", 64))
        if type_.bits > 64:
            spec, words = "0x%llx%016llx", [f"({word})({each} >> 64), ({word}){each}" for each in (expected, got)]
        else:
            spec, words = "0x%llx", [f"({word}){each}" for each in (expected, got)]
        line, differs = f'expected {spec}, got {spec}\\n"', f"{got} != {expected}"
        if not type_.lanes:
            return [f'printf("{line}, {", ".join(words)});', f"return {differs};"]
        printing = [f'printf("lane %d: {line}, i, {", ".join(words)});']
        if type_.lanes > _LANES_TO_PRINT:
            printing = [f"if ({differs})", f"  {printing[0]}"]
        loop = [f"  {each}" for each in (*printing, f"wrong |= {differs};")]
        return ["int wrong = 0;", f"for (int i = 0; i < {type_.lanes}; i++) {{", *loop, "}", "return wrong;"]

    def _definition(self) -> Iterator[str]:
        function, name = self.function, self.spelling.name
        if self.by_pointer:
            params = [f"{self.result} *result", *(f"{name(each.type)} *{each.name}_at" for each in function.params)]
            yield f"__attribute__((noinline)) void f({', '.join(params)}) {{"
            yield from (f"  {name(each.type)} {each.name} = *{each.name}_at;" for each in function.params)
        else:
            params = [f"{name(each.type)} {each.name}" for each in function.params]
            yield f"__attribute__((noinline)) {self.result} f({', '.join(params) or 'void'}) {{"
        for param in function.params:
            if param.type.bits == 1 and param.type.lanes:
                yield f"  {param.name} = ({name(param.type)})({param.name} != 0);"
        if len(function.blocks) > 1:
            yield from (f"  {line}" for each in function.instructions() for line in self._declarations(each))
        for block in function.blocks:
            if block is not function.blocks[0]:
                yield f"{block.label}:;"
            yield from (f"  {line}" for each in block.instructions for line in self._statements(each, block))
        yield "}"

    def _declarations(self, each: Instruction) -> Iterator[str]:
        """A jump may go back, so with several blocks all variables are declared at the top."""
        if each.type.kind == "pair":
            raise Inexpressible("an overflow bit beside branches")
        if each.name:
            names = f"{each.name}, {each.name}_next" if each.op == "phi" else each.name
            yield f"{self.spelling.name(each.type)} {names};"

    def _statements(self, each: Instruction, block: Block) -> Iterator[str]:
        values = [self.expressions.value(operand) for operand in each.operands]
        match each.op:
            case "ret":
                yield from self._return(values[0])
            case "br" | "switch":
                yield from self._jumps(each, block, values)
            case "unreachable":
                yield "__builtin_unreachable();"
            case "assume":
                yield f"__builtin_assume({values[0]});"
            case "call" if not each.name:
                # Such a call only gives its arguments another use.
                for operand, value in zip(each.operands, values, strict=True):
                    yield f"{{ volatile {self.spelling.name(operand.type)} used = {value}; }}"
            case _ if each.type.kind == "pair":
                yield from self._overflow(each)
            case _ if each.name:
                yield from self._assignment(each, values)
            case _:
                raise Inexpressible(each.op)

    def _return(self, value: str) -> Iterator[str]:
        if not self.by_pointer:
            yield f"return {value};"
            return
        yield f"*result = {value};"
        if len(self.function.blocks) > 1:
            yield "return;"

    def _assignment(self, each: Instruction, values: list[str]) -> Iterator[str]:
        value = f"{each.name}_next" if each.op == "phi" else self.expressions.of(each)
        declared = "" if len(self.function.blocks) > 1 else f"{self.spelling.name(each.type)} "
        yield f"{declared}{each.name} = {value};"
        if each.op == "insertelement":
            lane = f"-{values[1]}" if each.type.bits == 1 else values[1]
            yield f"{each.name}[{self.expressions.index(each.operands[2])}] = {lane};"

    def _overflow(self, each: Instruction) -> Iterator[str]:
        if each.type.lanes or each.type.bits == 1 or not each.op.endswith(".with.overflow"):
            raise Inexpressible(each.op)
        signed = each.op.startswith("s")
        left, right = map(self.expressions.signed if signed else self.expressions.value, each.operands)
        yield f"{self.spelling.name(each.operands[0].type, signed=signed)} {each.name};"
        yield f"_Bool {each.name}_overflows = __builtin_{each.op[1:4]}_overflow({left}, {right}, &{each.name});"

    def _jumps(self, each: Instruction, block: Block, values: list[str]) -> Iterator[str]:
        """Phis take their values all at once, so each has a second variable that is set before the jump."""
        for phi in self.function.instructions():
            if phi.op == "phi" and block.label in phi.labels:
                yield f"{phi.name}_next = {self.expressions.value(phi.operands[phi.labels.index(block.label)])};"
        if each.op == "switch":
            for value, label in zip(values[1:], each.labels[1:], strict=True):
                yield f"if ({values[0]} == {value}) goto {label};"
            yield f"goto {each.labels[0]};"
            return
        if values:
            yield f"if ({values[0]}) goto {each.labels[0]};"
        yield f"goto {each.labels[-1]};"


def _joined(*parts: Sequence[str]) -> str:
    return "\n".join("".join(f"{_wrapped(line)}\n" for line in part) for part in parts if part)


def _wrapped(line: str) -> str:
    """A line is broken only after its string, if it has one."""
    head, quote, tail = line.rpartition('"')
    kept = (head + quote).replace(" ", "\0")
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    pieces = textwrap.wrap(
        kept + tail, _COLUMNS, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(pieces).replace("\0", " ")
