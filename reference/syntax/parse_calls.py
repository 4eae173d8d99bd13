"""Parse calls: of intrinsics, and of declared `void` functions."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from reference.errors import Unsupported
from reference.ir.function import PLAIN, Attributes, Instruction
from reference.ir.intrinsics import INTRINSICS
from reference.ir.opcodes import OPCODES
from reference.ir.types import I1, VOID, Type
from reference.ir.values import Const, Operand
from reference.syntax.floats import parse_fast_math
from reference.syntax.intrinsic_names import OPS_BY_SPELLING, without_types
from reference.syntax.parse_attributes import at_function_attribute, parse_function_attribute, parse_value_attributes
from reference.syntax.parse_values import parse_type
from reference.syntax.tokens import Tokens, name_of

CALL_PREFIXES = ("call", "tail", "musttail", "notail")
_CONVENTION = re.compile(r"\w*cc|cc\d+")
# A callee with one of these may be dropped, moved or never come back.
_UNMODELLED_ON_CALLEES = {"readnone", "readonly", "writeonly", "noreturn"}


class Declaration(NamedTuple):
    """`refusal` says why calls to it are unsupported, if they are."""

    params: tuple[Attributes, ...] = ()
    words: tuple[str, ...] = ()
    refusal: str = ""


Declarations = dict[str, Declaration]


def parse_call(
    tokens: Tokens, groups: Mapping[str, int], declarations: Declarations, value: Callable[[Type], Operand]
) -> Instruction | None:
    """Returns None for a debug intrinsic, which has no effect."""
    start = tokens.position
    if tokens.next() != "call":
        tokens.expect("call")
    fast_math = parse_fast_math(tokens)
    if _CONVENTION.fullmatch(tokens.peek()):
        tokens.next()
    result_attributes = parse_value_attributes(tokens)
    result = parse_type(tokens)
    if tokens.peek() == "(" and "..." in tokens.skip_group():
        raise Unsupported("calls with variable arguments")
    if tokens.peek()[:1] != "@":
        if tokens.peek()[:1] == "%" or tokens.peek() in ("asm", "bitcast", "undef", "poison", "null"):
            raise Unsupported("indirect calls and inline assembly")
        raise tokens.unexpected("a function's name")
    callee = name_of(tokens.next())
    debug = callee.startswith("llvm.dbg.")
    op = "" if debug else _opcode(callee, result)
    operands: list[Operand] = []
    given: list[Attributes] = []
    predicate = ""
    if debug:
        tokens.skip_group()
    else:
        tokens.expect("(")
        while not tokens.accept(")"):
            if operands:
                tokens.expect(",")
            if op in ("vp.icmp", "vp.fcmp") and tokens.accept("metadata"):
                predicate = tokens.next().strip('!"')
                continue
            type_ = parse_type(tokens)
            given.append(parse_value_attributes(tokens))
            operands.append(value(type_))
    words: list[str] = []
    while at_function_attribute(tokens):
        words += parse_function_attribute(tokens, groups)
    if tokens.peek() == "[":
        raise Unsupported("operand bundles")
    if debug:
        return None
    made = Instruction("", op, result, tuple(operands), fast_math, predicate, attributes=result_attributes)
    if op == "call":
        if callee not in declarations:
            raise tokens.error(f"@{callee} is not declared", start)
        given = _external(callee, declarations[callee], given, words)
        made = made._replace(callee=callee)
    elif "noreturn" in words:
        raise Unsupported("the attribute noreturn on an intrinsic")
    elif op in OPCODES and (flag := OPCODES[op].immediate_flag):
        last = operands.pop() if operands else None
        if not isinstance(last, Const) or last.type != I1 or not last.defined:
            raise tokens.error(f"the last argument of llvm.{op} must be true or false", start)
        made = made._replace(operands=tuple(operands), flags=(*fast_math, flag) if last.lanes[0] else fast_math)
    elif op in ("vp.abs", "vp.ctlz", "vp.cttz") and operands and operands[-1].type == I1:
        raise Unsupported(f"the intrinsic @{callee} with its flag last, as in LLVM 16")
    given = given[: len(operands)]
    return made._replace(operand_attributes=tuple(given)) if any(x != PLAIN for x in given) else made


def _opcode(callee: str, result: Type) -> str:
    if not callee.startswith("llvm."):
        if result != VOID:
            raise Unsupported(f"a call to @{callee}, which returns a value")
        return "call"
    op = without_types(callee).removeprefix("llvm.").removeprefix("experimental.")
    op = OPS_BY_SPELLING.get(op, op)
    if op not in ("assume", "vscale") and op not in INTRINSICS and not (op in OPCODES and OPCODES[op].intrinsic):
        raise Unsupported(f"the intrinsic @{callee}")
    return op


def _external(callee: str, declared: Declaration, given: list[Attributes], words: list[str]) -> list[Attributes]:
    """Merges the attributes on the declaration's parameters into those on the call's arguments."""
    if declared.refusal:
        raise Unsupported(f"a call to @{callee}, {declared.refusal}")
    if refused := _UNMODELLED_ON_CALLEES.intersection((*declared.words, *words)):
        raise Unsupported(f"a call to @{callee}, which is {min(refused)}")
    if len(declared.params) != len(given) or any(
        a.range and b.range for a, b in zip(declared.params, given, strict=True)
    ):
        raise Unsupported(f"a call to @{callee} that differs from its declaration")
    return [
        here._replace(
            words=tuple(sorted({*here.words, *there.words})),
            range=here.range or there.range,
            nofpclass=here.nofpclass | there.nofpclass,
        )
        for here, there in zip(given, declared.params, strict=True)
    ]
