"""Small changes to a function that leave it well typed."""

from collections.abc import Callable, Sequence

from fuzz.generate.builder import Builder, draw_attributes, use_of
from fuzz.generate.choices import Choices
from fuzz.generate.expressions import PREDICATES, Expressions
from fuzz.generate.idioms import build_idiom
from fuzz.generate.masks import draw_mask
from fuzz.generate.numbers import Numbers
from fuzz.generate.swarm import FAMILY_OF, MAX_VECTOR_BITS, Swarm, draw_type
from fuzz.generate.term import Term
from reference.ir import edit, retyping
from reference.ir.function import Block, Function, Instruction, Param
from reference.ir.opcodes import OPCODES, TERMINATORS, Shape
from reference.ir.types import VOID, Type
from reference.ir.validate import has_narrow_index, is_valid
from reference.ir.values import Const, Operand, Ref
from reference.syntax.dialect import features_of, flags_of

_BINARY = [op for op, opcode in OPCODES.items() if (opcode.arity, opcode.form, opcode.domain) == (2, Shape.SAME, "int")]
# Larger cases are slower to check and to reduce, and no likelier to show a fault.
_MAX_SIZE = 40


def mutated(
    choices: Choices, swarm: Swarm, function: Function, times: int, donors: Sequence[Function] = ()
) -> Function:
    """Applies up to `times` mutations. Some of them splice in code from one of `donors`."""
    for serial in range(3 * times):
        site = _Site(choices, swarm, function, f"m{serial}.", donors)
        changed = choices.pick(_CHANGES + _SEED_CHANGES if donors else _CHANGES)(site)
        if changed and changed.size <= max(_MAX_SIZE, function.size) and is_valid(changed):
            changed = edit.remove_unused_params(edit.remove_dead_code(changed))
            if changed.size and features_of(changed) <= swarm.dialect and not has_narrow_index(changed):
                function, times = changed, times - 1
        if not times:
            break
    return function


class _Site:
    """One instruction, one of its operands, and the values that are in scope there."""

    def __init__(
        self, choices: Choices, swarm: Swarm, function: Function, prefix: str, donors: Sequence[Function]
    ) -> None:
        self.choices, self.swarm, self.function, self.prefix, self.donors = choices, swarm, function, prefix, donors
        places = [(block, place) for block in function.blocks for place in range(len(block.instructions))]
        self.block, self.place = choices.pick(places[:-1] if places[1:] and choices.chance(0.9) else places)
        self.at = self.block.instructions[self.place]
        self.position = choices.below(len(self.at.operands) or 1)
        self.operand = self.at.operands[self.position] if self.at.operands else None
        self.numbers = Numbers(choices, swarm)
        self.numbers.given = [each.lanes[0] for each in function.constants() if each.lanes[0] >= 0]

    def scope(self) -> list[Ref]:
        earlier = [each.ref for each in self.block.instructions[: self.place] if each.type.kind in ("int", "float")]
        return [*(param.ref for param in self.function.params), *earlier]

    def becomes(self, *new: Instruction) -> Function:
        return edit.replace(self.function, self.at, *new)

    def takes(self, operand: Operand, *before: Instruction, params: Sequence[Param] = ()) -> Function:
        changed = self.becomes(*before, edit.with_operand(self.at, self.position, operand))
        return changed._replace(params=(*changed.params, *params))

    def integer_operand(self) -> Operand | None:
        operand = self.operand
        return operand if operand and operand.type.kind == "int" and not operand.type.scalable else None

    def grown(self, make: Callable[[Expressions, Term], Term]) -> Function | None:
        """Replaces the operand with the code that `make` builds. `make` is given the old operand."""
        if not (operand := self.integer_operand()) or operand.type.total_bits > 2 * MAX_VECTOR_BITS:
            return None
        builder = Builder(self.choices, self.swarm, self.prefix)
        builder.params, builder.numbers = list(self.function.params), self.numbers
        builder.pool = [ref for ref in self.scope()[len(builder.params) :] if not ref.type.scalable]
        made = make(Expressions(builder), Term(builder, operand))
        if len(builder.blocks) > 1 or (made.type != operand.type and self.at.op != "ret"):
            return None
        changed = self.takes(made.operand, *builder.blocks["entry"], params=builder.params[len(self.function.params) :])
        return changed._replace(result=made.type) if self.at.op == "ret" else changed


def _other_opcode(site: _Site) -> Function | None:
    at = site.at
    if at.op == "icmp":
        return site.becomes(at._replace(predicate=site.choices.pick(PREDICATES)))
    if at.op not in FAMILY_OF:
        return None
    op = site.choices.pick(_BINARY if at.op in _BINARY and site.choices.chance(0.3) else FAMILY_OF[at.op])
    return site.becomes(at._replace(op=op, flags=tuple(flag for flag in at.flags if flag in OPCODES[op].flags)))


def _reflagged(site: _Site) -> Instruction:
    flags = flags_of(site.swarm.dialect, site.at.op)
    flipped = site.choices.pick(flags or [""])
    return site.at._replace(flags=tuple(flag for flag in flags if (flag in site.at.flags) != (flag == flipped)))


def _other_flags(site: _Site) -> Function | None:
    return site.becomes(_reflagged(site)) if flags_of(site.swarm.dialect, site.at.op) else None


def _swapped(site: _Site) -> Function | None:
    at = site.at
    if at.op == "select":
        return site.becomes(at._replace(operands=(at.operands[0], at.operands[2], at.operands[1])))
    return site.becomes(edit.swapped(at)) if len(at.operands) > 1 else None


def _other_value(site: _Site) -> Function | None:
    alike = [ref for ref in site.scope() if site.operand and ref.type == site.operand.type and ref != site.operand]
    return site.takes(site.choices.pick(alike)) if alike else None


def _new_argument(site: _Site) -> Function | None:
    if not (operand := site.integer_operand()):
        return None
    param = Param(operand.type, f"{site.prefix}a")
    return site.takes(param.ref, params=[param])


def _unshared(site: _Site) -> Function | None:
    """Where one value stood twice, a fold may not check that both are the same."""
    uses = sum(each.operands.count(site.operand) for each in site.function.instructions())
    return _new_argument(site) if isinstance(site.operand, Ref) and uses > 1 else None


def _other_constant(site: _Site) -> Function | None:
    if not (operand := site.integer_operand()):
        return None
    if isinstance(operand, Ref) or site.choices.chance(0.3):
        return site.takes(site.numbers.constant(operand.type))
    near = site.numbers.near(max(operand.lanes[0], 0), operand.type.bits)
    if site.choices.chance(0.6):
        return site.takes(site.numbers.spread(operand.type, near))
    lanes = list(operand.lanes)
    lanes[site.choices.below(len(lanes))] = site.choices.one_of(near, 0, site.swarm.undefined_lane)
    return site.takes(Const(operand.type, tuple(lanes)))


def _other_mask(site: _Site) -> Function | None:
    at = site.at
    if at.op != "shufflevector" or at.type.scalable:
        return None
    mask = draw_mask(site.choices, at.operands[0].type.lanes, at.type.lanes, operands=2, undefined_lane_rate=0.2)
    # A draw below the mask's length changes only that lane. Any other draw replaces the whole mask.
    lane = site.choices.below(2 * len(mask))
    if lane < len(mask):
        mask = (*at.indices[:lane], mask[lane], *at.indices[lane + 1 :])
    return site.becomes(at._replace(indices=mask))


def _extra_use(site: _Site) -> Function | None:
    usable = site.at.type.kind == "int" and not site.at.type.scalable
    return site.becomes(site.at, use_of(site.at.ref)) if usable else None


def _other_attributes(site: _Site) -> Function | None:
    at, function = site.at, site.function
    if at.op in OPCODES and OPCODES[at.op].intrinsic and at.type.kind == "int":
        return site.becomes(at._replace(attributes=draw_attributes(site.numbers, at.type, metadata=True)))
    if not (operand := site.integer_operand()):
        return None
    attributes = draw_attributes(site.numbers, operand.type, metadata=False)
    if at.op == "ret":
        return function._replace(result_attributes=attributes)
    return function._replace(
        params=tuple(p._replace(attributes=attributes) if p.ref == operand else p for p in function.params)
    )


def _copy_with_other_flags(site: _Site) -> Function | None:
    """A copy that differs in its flags, which a fold may take for the same value."""
    if site.at.type.kind != "int" or site.at.op not in OPCODES:
        return None
    first, second = site.at._replace(name=f"{site.prefix}x"), _reflagged(site)._replace(name=f"{site.prefix}y")
    op = site.choices.one_of("and", "or", "add", "xor", "sub")
    return site.becomes(first, second, Instruction(site.at.name, op, site.at.type, (first.ref, second.ref)))


def _split_block(site: _Site) -> Function | None:
    """Instruction selection sees one block at a time."""
    if len(site.function.blocks) > 1 or site.at.op in TERMINATORS or not site.place:
        return None
    label, body = f"{site.prefix}b", site.block.instructions
    head = Block(site.block.label, (*body[: site.place], Instruction("", "br", VOID, labels=(label,))))
    return site.function._replace(blocks=(head, Block(label, body[site.place :])))


def _retyped(site: _Site) -> Function | None:
    """The same code at another width or length."""
    old, new = site.at.type, site.choices.one_of(site.choices.pick(site.swarm.types), draw_type(site.choices))
    if old.kind != "int" or site.function.scalable:
        return None
    bits, lanes = site.choices.one_of((new.bits, old.lanes), (old.bits, new.lanes))
    if old.bits == 1 or bits * (lanes or 1) > MAX_VECTOR_BITS:
        bits = old.bits

    def new_type(type_: Type) -> Type:
        if type_.kind not in ("int", "pair"):
            return type_
        return type_._replace(bits=bits if type_.bits == old.bits else type_.bits).with_lanes(
            lanes if type_.lanes == old.lanes else type_.lanes
        )

    def new_mask(shuffle: Instruction, type_: Type) -> Sequence[int]:
        source = new_type(shuffle.operands[0].type)
        if (source.lanes, type_.lanes) == (shuffle.operands[0].type.lanes, shuffle.type.lanes):
            return shuffle.indices
        return draw_mask(site.choices, source.count, type_.count, operands=2, undefined_lane_rate=0.1)

    return edit.name_callees_by_type(
        retyping.retype(retyping.without_ranges(site.function), new_type, retyping.refitted, new_mask)
    )


def _spliced(site: _Site) -> Function | None:
    """Computes the operand with code from the entry block of another function."""
    donor = site.choices.pick(site.donors)
    body = [each for each in donor.blocks[0].instructions if each.name]
    fitting = [each for each in body if site.operand and each.type == site.operand.type]
    if not fitting:
        return None
    values: dict[str, Operand] = {each.name: Ref(each.type, site.prefix + each.name) for each in body}
    params = []
    for param in donor.params:
        alike = [ref for ref in site.scope() if ref.type == param.type]
        if not alike:
            params.append(param._replace(name=site.prefix + param.name))
        values[param.name] = site.choices.pick(alike) if alike else params[-1].ref
    moved = [
        each._replace(name=site.prefix + each.name)
        for each in edit.substitute(donor, values).blocks[0].instructions
        if each.name
    ]
    return site.takes(values[site.choices.pick(fitting).name], *moved, params=params)


def _wrapped(site: _Site) -> Function | None:
    return site.grown(Expressions.wrap)


def _regrown(site: _Site) -> Function | None:
    return site.grown(lambda expressions, old: expressions.grow(old.type, 1))


def _into_idiom(site: _Site) -> Function | None:
    return site.grown(
        lambda expressions, old: build_idiom(expressions, site.choices.pick(site.swarm.idioms), old.type, old)
    )


_Change = Callable[[_Site], Function | None]
_CHANGES: tuple[_Change, ...] = (
    *(_other_opcode, _other_value, _other_constant, _other_flags, _unshared) * 3,
    *(_swapped, _other_mask, _wrapped, _other_attributes) * 2,
    *(_new_argument, _extra_use, _copy_with_other_flags, _split_block, _regrown),
)
_SEED_CHANGES: tuple[_Change, ...] = (*(_retyped, _spliced) * 3, _into_idiom, _wrapped, _wrapped)
