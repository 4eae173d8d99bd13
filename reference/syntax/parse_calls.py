"""Parse calls: of intrinsics, and of declared functions."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from reference.errors import Unsupported
from reference.ir.accesses import (
    ACCESSES,
    BULK,
    HISTOGRAM,
    LIFETIMES,
    MEMORY_INTRINSICS,
    VECTOR_ACCESSES,
    WITH_ALIGNMENT_OPERAND,
    pointer_place,
)
from reference.ir.data_layout import DataLayout
from reference.ir.function import PLAIN, Attributes, Function, Instruction
from reference.ir.intrinsics import INTRINSICS
from reference.ir.opcodes import CALL_PROMISES, DEINTERLEAVE, MUSTTAIL, OPCODES, TAIL
from reference.ir.types import I1, VOID, Type
from reference.ir.values import Const, Operand
from reference.syntax.floats import parse_fast_math
from reference.syntax.intrinsic_names import OPS_BY_SPELLING, without_types
from reference.syntax.library_functions import is_library_function
from reference.syntax.parse_aggregates import AggregateParser, leaves
from reference.syntax.parse_attributes import (
    FLOAT_MODE,
    at_function_attribute,
    parse_convention,
    parse_function_attribute,
    parse_result_attributes,
    parse_value_attributes,
    restricts_memory,
)
from reference.syntax.parse_values import parse_type
from reference.syntax.tokens import Tokens, name_of

_DEINTERLEAVE = re.compile(r"llvm\.(experimental\.)?vector\.deinterleave[2-8]\.")
_WITHOUT_EFFECT = ("llvm.dbg.", "llvm.experimental.noalias.scope.decl")


class Declaration(NamedTuple):
    """`refusal` says why calls to it are unsupported, if they are."""

    header: Function = Function("", (), VOID, ())
    words: tuple[str, ...] = ()
    refusal: str = ""


Declarations = dict[str, Declaration]


def parse_call(
    types: AggregateParser, groups: Mapping[str, int], declarations: Declarations, value: Callable[[Type], Operand]
) -> Instruction | list[Instruction] | None:
    """Returns None for an intrinsic that has no effect, and an instruction for each member of a struct result."""
    tokens = types.tokens
    start = tokens.position
    prefix = tokens.next()
    if prefix != "call":
        tokens.expect("call")
    tail = (prefix,) if prefix in (TAIL, MUSTTAIL) else ()
    fast_math = parse_fast_math(tokens)
    convention = parse_convention(tokens)
    result_attributes = parse_result_attributes(tokens)
    if tokens.peek() == "{" and _is_deinterleave(tokens):
        if fast_math or convention or result_attributes != PLAIN:
            raise Unsupported("flags or attributes on a deinterleave")
        return _deinterleave(types, groups, value)
    result = parse_type(tokens)
    if tokens.peek() == "(" and "..." in tokens.skip_group():
        raise Unsupported("calls with variable arguments")
    if tokens.peek()[:1] != "@":
        if tokens.peek()[:1] == "%" or tokens.peek() in ("asm", "bitcast", "undef", "poison", "null"):
            raise Unsupported("indirect calls and inline assembly")
        raise tokens.unexpected("a function's name")
    callee = name_of(tokens.next())
    debug = callee.startswith(_WITHOUT_EFFECT)
    op = "" if debug else _opcode(callee)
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
    if FLOAT_MODE in words and any(each.type.kind == "float" for each in (made, *operands)):
        raise Unsupported(FLOAT_MODE)
    if op == "call":
        if callee not in declarations:
            raise tokens.error(f"@{callee} is not declared", start)
        declared = declarations[callee]
        made = made._replace(callee=callee, convention=convention)
        given = _external(made, declared, given, words)
        promises = (word for word in CALL_PROMISES if word in (*words, *declared.words))
        attributes = _merged(result_attributes, declared.header.result_attributes)
        made = made._replace(flags=(*tail, *fast_math, *promises), attributes=attributes)
    elif odd := _odd_for_an_intrinsic(op, [prefix, convention, *words], given):
        raise Unsupported(f"{odd} on a call of llvm.{op}")
    elif op in MEMORY_INTRINSICS:
        made = _memory_intrinsic(made, given, types.layout)._replace(flags=() if op in LIFETIMES else tail)
        operands = list(made.operands)
    elif op in OPCODES and (flag := OPCODES[op].immediate_flag):
        last = operands.pop() if operands else None
        if not isinstance(last, Const) or last.type != I1 or not last.defined:
            raise tokens.error(f"the last argument of llvm.{op} must be true or false", start)
        made = made._replace(operands=tuple(operands), flags=(*fast_math, flag) if last.lanes[0] else fast_math)
    elif op in ("vp.abs", "vp.ctlz", "vp.cttz") and operands and operands[-1].type == I1:
        raise Unsupported(f"the intrinsic @{callee} with its flag last, as in LLVM 16")
    given = given[: len(operands)]
    return made._replace(operand_attributes=tuple(given)) if any(x != PLAIN for x in given) else made


def _odd_for_an_intrinsic(op: str, words: list[str], given: list[Attributes]) -> str:
    """Something that a call site says and that the intrinsic's own meaning may contradict, if there is any."""
    for word in words:
        if word in ("noreturn", MUSTTAIL) or word.endswith("cc"):
            return word
        if op in MEMORY_INTRINSICS and restricts_memory(word):
            return "a limit on memory effects"
    for place, attributes in enumerate(given):
        if attributes.initializes:
            return "initializes"
        if broken := _promises_not_kept(op, place).intersection(attributes.words):
            return min(broken)
    return ""


def _promises_not_kept(op: str, place: int) -> set[str]:
    """The attributes that need not hold for one operand of an intrinsic."""
    if op not in MEMORY_INTRINSICS:
        return {"returned"}
    writes = place == 0 if op in (*BULK, HISTOGRAM) else "value" in ACCESSES.get(op, ("value",))
    reads = not writes or op == HISTOGRAM
    broken = {"returned", "readnone"}
    if writes:
        broken.add("readonly")
    if reads:
        broken.add("writeonly")
    if op in ("memcpy", "memmove"):
        broken.add("noalias")
    return broken


def _is_deinterleave(tokens: Tokens) -> bool:
    start = tokens.position
    tokens.skip_group()
    callee, tokens.position = tokens.peek(), start
    return bool(_DEINTERLEAVE.match(callee, 1))


def _deinterleave(
    types: AggregateParser, groups: Mapping[str, int], value: Callable[[Type], Operand]
) -> list[Instruction]:
    tokens = types.tokens
    parts = [type_ for _, type_ in leaves(types.parse())]
    tokens.next()
    tokens.expect("(")
    type_ = parse_type(tokens)
    if parse_value_attributes(tokens) != PLAIN:
        raise Unsupported("an attribute on the operand of a deinterleave")
    whole = value(type_)
    tokens.expect(")")
    while at_function_attribute(tokens):
        parse_function_attribute(tokens, groups)
    return [Instruction("", DEINTERLEAVE, part, (whole,), indices=(place,)) for place, part in enumerate(parts)]


def _memory_intrinsic(made: Instruction, given: list[Attributes], layout: DataLayout) -> Instruction:
    """Takes out the immediate operands, and their entries in `given`. An alignment becomes the pointer's attribute."""
    op, operands = made.op, list(made.operands)

    def immediate(place: int) -> int:
        operand = operands.pop(place)
        del given[place]
        if not isinstance(operand, Const) or not operand.defined:
            raise Unsupported(f"llvm.{op} with an operand that should be a constant")
        return operand.lanes[0]

    if made.flags:
        raise Unsupported(f"fast-math flags on llvm.{op}")
    if op in BULK and len(operands) == 4 and immediate(3):
        raise Unsupported(f"volatile {op}")
    if op in LIFETIMES and len(operands) == 2:
        immediate(0)
    if op in VECTOR_ACCESSES and len(operands) >= len(VECTOR_ACCESSES[op]):
        place = pointer_place(op)
        align, moved = given[place].align, made.access_type
        if op in WITH_ALIGNMENT_OPERAND and len(operands) > len(VECTOR_ACCESSES[op]):
            align = max(align, immediate(place + 1) or layout.alignment(moved.scalar))
        elif op.startswith("vp.") and not align:
            align = layout.alignment(moved if op in ("vp.load", "vp.store") else moved.scalar)
        if align & (align - 1):
            raise Unsupported("an alignment that is no power of two")
        given[place] = given[place]._replace(align=align or 1)
    return made._replace(operands=tuple(operands))


def _opcode(callee: str) -> str:
    if not callee.startswith("llvm."):
        if is_library_function(callee):
            raise Unsupported(f"a call to @{callee}, which LLVM may know from the C library")
        return "call"
    op = without_types(callee).removeprefix("llvm.").removeprefix("experimental.")
    op = OPS_BY_SPELLING.get(op, op)
    if op.removesuffix(".inline") in MEMORY_INTRINSICS:
        return op.removesuffix(".inline")
    if op not in ("assume", "vscale") and op not in INTRINSICS and not (op in OPCODES and OPCODES[op].intrinsic):
        raise Unsupported(f"the intrinsic @{callee}")
    return op


def _external(call: Instruction, declared: Declaration, given: list[Attributes], words: list[str]) -> list[Attributes]:
    """Merges the attributes on the declaration's parameters into those on the call's arguments."""
    callee, header = call.callee, declared.header
    params = [param.attributes for param in header.params]
    if declared.refusal:
        raise Unsupported(f"a call to @{callee}, {declared.refusal}")
    if any(map(restricts_memory, (*declared.words, *words))):
        # Such a call may be dropped, moved or merged with another.
        raise Unsupported(f"a call to @{callee}, which has restricted memory effects")
    if any("returned" in each.words or each.initializes for each in (*given, *params)):
        raise Unsupported(f"a call to @{callee}, which returns or initializes an argument")
    declared_as = (header.convention, header.result, [param.type for param in header.params])
    if declared_as != (call.convention, call.type, [operand.type for operand in call.operands]):
        raise Unsupported(f"a call to @{callee} that differs from its declaration")
    return list(map(_merged, given, params))


def _merged(here: Attributes, there: Attributes) -> Attributes:
    if there == PLAIN:
        return here
    if here.range and there.range and here.range != there.range:
        raise Unsupported("a call with another range than its declaration")
    return here._replace(
        words=tuple(sorted({*here.words, *there.words})),
        range=here.range or there.range,
        nofpclass=here.nofpclass | there.nofpclass,
        align=max(here.align, there.align),
        dereferenceable=max(here.dereferenceable, there.dereferenceable),
        dereferenceable_or_null=max(here.dereferenceable_or_null, there.dereferenceable_or_null),
    )
