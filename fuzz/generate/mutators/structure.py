"""The mutators that change how values are connected, or several instructions at once."""

import math
from collections.abc import Iterator
from itertools import combinations, product

from fuzz.generate import reals
from fuzz.generate.builder import use_of
from fuzz.generate.mutators import floats, lines
from reference.ir import edit
from reference.ir.function import Attributes, Block, Function, Instruction, Param
from reference.ir.types import I1, VOID, Type, integer
from reference.ir.values import Const, Operand, Ref, filled, splat

# A case with more ways to set its flags than this gets each flag everywhere instead. Not measured.
_MOST_COMBINATIONS = 64


def _with_argument(function: Function, at: Instruction, place: int, type_: Type) -> Function:
    param = Param(type_, edit.fresh_name(function, "other"))
    changed = edit.replace(function, at, edit.with_operand(at, place, param.ref))
    return changed._replace(params=(*function.params, param))


def new_argument(function: Function, at: Instruction) -> Iterator[Function]:
    """Any value stands where the fold's author thought of a constant, of an instruction, or of one value twice."""
    uses, arguments = edit.use_counts(function), {param.name for param in function.params}
    for place, operand in enumerate(edit.live_operands(at)):
        if not isinstance(operand, Ref) or uses[operand.name] > 1 or operand.name not in arguments:
            yield _with_argument(function, at, place, operand.type)


def scalar_condition(function: Function, at: Instruction) -> Iterator[Function]:
    """A `select` of vectors need not have a vector for its condition."""
    if at.op == "select" and at.operands[0].type.lanes:
        yield _with_argument(function, at, 0, I1)


def other_value(function: Function, at: Instruction) -> Iterator[Function]:
    """One value or constant stands in two places, where the fold's author thought of two."""
    earlier = [param.ref for param in function.params]
    for each in function.instructions():
        if each is at:
            break
        earlier.append(each.ref)
    constants = list(dict.fromkeys(function.constants()))
    for place, operand in enumerate(at.operands):
        candidates: list[Operand] = [*earlier, *(constants if isinstance(operand, Const) else ())]
        for value in [each for each in candidates if each.type == operand.type and each != operand][-4:]:
            yield edit.replace(function, at, edit.with_operand(at, place, value))


def extra_use(function: Function, at: Instruction) -> Iterator[Function]:
    """An instruction that a fold changes in place may have another user."""
    if at.type.kind in ("int", "float") and not at.type.scalable:
        yield edit.replace(function, at, at, use_of(at.ref))


def twin_with_flag(function: Function, at: Instruction) -> Iterator[Function]:
    """Two instructions that differ only in a flag are not the same value."""
    uses = [(user, place) for user in function.instructions() for place, x in enumerate(user.operands) if x == at.ref]
    for toggled in lines.toggle_flag(at) if len(uses) > 1 else ():
        twin = toggled._replace(name=edit.fresh_name(function, "twin"))
        for user, place in (uses[0], uses[-1]):
            rewired = edit.replace(function, user, edit.with_operand(user, place, twin.ref))
            yield edit.replace(rewired, at, at, twin)


def opcode_everywhere(function: Function, at: Instruction) -> Iterator[Function]:
    """A fold of two like operations stops when only one of them changes."""
    alike = [each for each in function.instructions() if each.op == at.op]

    def all_as(op: str) -> Function:
        return edit.expand(function, lambda each: (lines.with_opcode(each, op) if each.op == at.op else each,))

    return map(all_as, lines.other_binary_opcodes(at) if len(alike) > 1 and at is alike[0] else ())


def freeze_result(function: Function, at: Instruction) -> Iterator[Function]:
    if at.type.kind in ("int", "float"):
        inner = at._replace(name=edit.fresh_name(function, "unfrozen"))
        yield edit.replace(function, at, inner, Instruction(at.name, "freeze", at.type, (inner.ref,)))


def negated_operand(function: Function, at: Instruction) -> Iterator[Function]:
    """Many matchers look through `fneg` and `fabs`."""
    for place, operand in enumerate(at.operands):
        for op in ("fneg", "fabs") if operand.type.kind == "float" and isinstance(operand, Ref) else ():
            signed = Instruction(edit.fresh_name(function, op), op, operand.type, (operand,))
            yield edit.replace(function, at, signed, edit.with_operand(at, place, signed.ref))


def across_bitcast(function: Function, at: Instruction) -> Iterator[Function]:
    """What holds for each lane need not hold once the same bits are cut into other lanes."""
    for recut in _other_cuts(at.type) if at.op in lines.BINARY and not at.type.scalable else ():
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
    if not others and at is not block.instructions[0]:
        label, place = edit.fresh_name(function, "rest"), block.instructions.index(at)
        head = Block(block.label, (*block.instructions[:place], Instruction("", "br", VOID, labels=(label,))))
        yield function._replace(blocks=(head, Block(label, block.instructions[place:])))


def all_flags(function: Function) -> Iterator[Function]:
    """Every way to set the poison flags, since some folds ask for flags on several instructions at once."""
    flagged = [each for each in function.instructions() if lines.poison_flags(each)]
    choices = [[lines.with_flags(each, flags) for flags in _subsets(lines.poison_flags(each))] for each in flagged]
    if math.prod(map(len, choices)) <= _MOST_COMBINATIONS:
        ways = [way for way in product(*choices) if sum(map(_flags_between, way, flagged)) > 1]
    else:
        ways = [tuple(lines.with_flags(x, (*x.flags, flag)) for x in flagged) for flag in ("nsw", "nuw", "exact")]
    return (_with_instructions(function, {each.name: each for each in way}) for way in ways)


def _flags_between(one: Instruction, other: Instruction) -> int:
    return len(set(one.flags) ^ set(other.flags))


def _with_instructions(function: Function, by_name: dict[str, Instruction]) -> Function:
    return edit.expand(function, lambda each: (by_name.get(each.name, each),))


def _subsets(flags: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return (subset for size in range(len(flags) + 1) for subset in combinations(flags, size))


def argument_attribute(function: Function) -> Iterator[Function]:
    yield function._replace(params=tuple(param._replace(attributes=lines.NOUNDEF) for param in function.params))
    for param in function.params:
        for bounds in lines.ranges(param.type)[:3] if param.type.kind == "int" else ():
            bounded = param._replace(attributes=Attributes(range=bounds))
            yield function._replace(params=tuple(bounded if each is param else each for each in function.params))


def constant_argument(function: Function) -> Iterator[Function]:
    """An argument becomes a constant, in all its uses."""
    for type_, name, _ in function.params:
        constants = []
        if type_.kind == "int":
            constants = [splat(type_, number) for number in (*lines.edges(type_.bits)[:4], 3)]
        elif type_.kind == "float":
            constants = [filled(type_, reals.lane_of(value, type_)) for value in floats.EDGES]
        yield from (edit.substitute(function, {name: constant}) for constant in constants)
