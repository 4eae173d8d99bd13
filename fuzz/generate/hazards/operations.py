"""A fold's matcher often takes more than the one opcode, predicate and order of operands that was tested."""

from collections.abc import Iterator

from fuzz.generate.builder import use_of
from fuzz.generate.swarm import FAMILY_OF
from reference.algebra.formulas import FLOAT_PREDICATES, INTEGER_PREDICATES
from reference.ir import edit
from reference.ir.function import Block, Function, Instruction, Param
from reference.ir.opcodes import OPCODES, TERMINATORS
from reference.ir.types import I1, VOID, Type, integer
from reference.ir.values import Ref, splat

_BINARY = ("add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "srem", "umin", "smax")
_FLOAT_BINARY = ("fadd", "fsub", "fmul", "fdiv", "frem", "copysign", "minnum", "maximum")
_PREDICATES = {"icmp": tuple(INTEGER_PREDICATES), "fcmp": FLOAT_PREDICATES}


def _with_opcode(function: Function, at: Instruction, op: str) -> Function:
    flags = tuple(flag for flag in at.flags if flag in OPCODES[op].flags)
    return edit.replace(function, at, at._replace(op=op, flags=flags))


def sibling_opcode(function: Function, at: Instruction) -> Iterator[Function]:
    for op in FAMILY_OF.get(at.op, ()):
        yield _with_opcode(function, at, op)


def unrelated_opcode(function: Function, at: Instruction) -> Iterator[Function]:
    """A fold for any binary operator may forget those that do not commute, or that can be undefined."""
    if at.op in FAMILY_OF and len(at.operands) == 2:
        for op in _FLOAT_BINARY if at.type.kind == "float" else _BINARY:
            if op not in FAMILY_OF[at.op]:
                yield _with_opcode(function, at, op)


def opcode_everywhere(function: Function, at: Instruction) -> Iterator[Function]:
    """A fold of two like operations stops when only one of them changes."""
    alike = [each for each in function.instructions() if each.op == at.op]
    if at.op not in FAMILY_OF or len(at.operands) != 2 or len(alike) < 2:
        return
    for op in _FLOAT_BINARY if at.type.kind == "float" else _BINARY:
        changed = function
        for each in alike:
            changed = _with_opcode(changed, each, op)
        yield changed


def other_predicate(function: Function, at: Instruction) -> Iterator[Function]:
    for predicate in _PREDICATES.get(at.op.removeprefix("vp."), ()):
        yield edit.replace(function, at, at._replace(predicate=predicate))


def swap_operands(function: Function, at: Instruction) -> Iterator[Function]:
    if at.op == "select":
        condition, if_true, if_false = at.operands
        yield edit.replace(function, at, at._replace(operands=(condition, if_false, if_true)))
    elif len(at.operands) > 1:
        yield edit.replace(function, at, edit.swapped(at))


def logical_select(function: Function, at: Instruction) -> Iterator[Function]:
    """Unlike `and` and `or`, a `select` hides the poison of the operand that it does not need."""
    if at.op not in ("and", "or") or at.type.bits != 1:
        return
    for first, second in (at.operands, at.operands[::-1]):
        arms = (second, splat(at.type, 0)) if at.op == "and" else (splat(at.type, 1), second)
        yield edit.replace(function, at, Instruction(at.name, "select", at.type, (first, *arms)))


def scalar_condition(function: Function, at: Instruction) -> Iterator[Function]:
    """A `select` of vectors need not have a vector for its condition."""
    if at.op == "select" and at.operands[0].type.lanes:
        condition = Param(I1, edit.fresh_name(function, "condition"))
        changed = edit.replace(function, at, edit.with_operand(at, 0, condition.ref))
        yield changed._replace(params=(*function.params, condition))


def other_value(function: Function, at: Instruction) -> Iterator[Function]:
    """One value stands in two places, where the fold's author thought of two."""
    earlier = [param.ref for param in function.params]
    for each in function.instructions():
        if each is at:
            break
        earlier.append(each.ref)
    for place, operand in enumerate(at.operands):
        alike = [value for value in earlier if value.type == operand.type and value != operand]
        for value in alike[-3:]:
            yield edit.replace(function, at, edit.with_operand(at, place, value))


def new_argument(function: Function, at: Instruction) -> Iterator[Function]:
    """Two values stand where the fold's author thought of one, or of a constant."""
    uses = edit.use_counts(function)
    for place, operand in enumerate(at.operands):
        if not isinstance(operand, Ref) or uses[operand.name] > 1:
            param = Param(operand.type, edit.fresh_name(function, "other"))
            changed = edit.replace(function, at, edit.with_operand(at, place, param.ref))
            yield changed._replace(params=(*function.params, param))


def extra_use(function: Function, at: Instruction) -> Iterator[Function]:
    """An instruction that a fold changes in place may have another user."""
    if at.type.kind in ("int", "float") and not at.type.scalable:
        yield edit.replace(function, at, at, use_of(at.ref))


def freeze_result(function: Function, at: Instruction) -> Iterator[Function]:
    if at.type.kind in ("int", "float") and at.op != "phi":
        inner = at._replace(name=edit.fresh_name(function, "unfrozen"))
        yield edit.replace(function, at, inner, Instruction(at.name, "freeze", at.type, (inner.ref,)))


def across_bitcast(function: Function, at: Instruction) -> Iterator[Function]:
    """What holds for each lane need not hold once the same bits are cut into other lanes."""
    if at.op not in _BINARY or at.type.scalable:
        return
    for recut in _other_cuts(at.type):
        stem = edit.fresh_name(function, f"{at.name}.cut")
        casts = [Instruction(f"{stem}.{place}", "bitcast", recut, (each,)) for place, each in enumerate(at.operands)]
        inner = at._replace(name=stem, type=recut, operands=tuple(cast.ref for cast in casts))
        yield edit.replace(function, at, *casts, inner, Instruction(at.name, "bitcast", at.type, (inner.ref,)))


def _other_cuts(type_: Type) -> Iterator[Type]:
    if type_.bits % 2 == 0:
        yield integer(type_.bits // 2, type_.count * 2)
    if type_.count % 2 == 0 and type_.bits <= 64:
        yield integer(type_.bits * 2, type_.count // 2)


def split_block(function: Function, at: Instruction) -> Iterator[Function]:
    """Instruction selection sees one block at a time, and passes values between blocks in registers."""
    (block, *others) = function.blocks
    if others or at.op in TERMINATORS or at is block.instructions[0]:
        return
    label, place = edit.fresh_name(function, "rest"), block.instructions.index(at)
    head = Block(block.label, (*block.instructions[:place], Instruction("", "br", VOID, labels=(label,))))
    yield function._replace(blocks=(head, Block(label, block.instructions[place:])))
