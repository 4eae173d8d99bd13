"""The mutators that draw new code or numbers. They have too many forms to list, so each gives one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from fuzz.generate.builder import Builder
from fuzz.generate.choices import Choices
from fuzz.generate.expressions import Expressions
from fuzz.generate.idioms import build_idiom
from fuzz.generate.masks import draw_mask
from fuzz.generate.numbers import Numbers
from fuzz.generate.swarm import MAX_VECTOR_BITS, Swarm
from fuzz.generate.term import Term
from reference.ir import edit
from reference.ir.function import Function, Instruction, Param
from reference.ir.values import Operand, Ref


class Drawing(NamedTuple):
    """What mutators draw from. `donors` are functions whose code may be spliced in."""

    choices: Choices
    swarm: Swarm
    donors: Sequence[Function] = ()


class Site:
    """One instruction, one of its operands, and the values that are in scope there."""

    def __init__(self, function: Function, drawing: Drawing) -> None:
        self.function, (self.choices, self.swarm, self.donors) = function, drawing
        block = self.choices.pick(function.blocks)
        place = self.choices.below(len(block.instructions))
        self.at = block.instructions[place]
        self.position = self.choices.below(len(self.at.operands) or 1)
        self.operand = self.at.operands[self.position] if self.at.operands else None
        self.earlier = [each.ref for each in block.instructions[:place] if each.type.kind in ("int", "float")]
        # Each growth adds an instruction or an argument, so this seldom repeats. If it does, the form is thrown out.
        self.prefix = f"m{function.size}.{len(function.params)}."

    @property
    def numbers(self) -> Numbers:
        numbers = Numbers(self.choices, self.swarm)
        numbers.given = [each.lanes[0] for each in self.function.constants() if each.lanes[0] >= 0]
        return numbers

    def takes(self, operand: Operand, *before: Instruction, params: Sequence[Param] = ()) -> Function:
        changed = edit.replace(self.function, self.at, *before, edit.with_operand(self.at, self.position, operand))
        return changed._replace(params=(*changed.params, *params)) if params else changed

    def grown(self, make: Callable[[Expressions, Term], Term]) -> Function | None:
        """Replaces the operand with the code that `make` builds. `make` is given the old operand."""
        operand = self.operand
        if not operand or operand.type.kind != "int" or operand.type.scalable:
            return None
        if operand.type.total_bits > 2 * MAX_VECTOR_BITS:
            return None
        builder = Builder(self.choices, self.swarm, self.prefix)
        builder.params, builder.numbers = list(self.function.params), self.numbers
        builder.pool = [ref for ref in self.earlier if not ref.type.scalable]
        made = make(Expressions(builder), Term(builder, operand))
        if len(builder.blocks) > 1 or (made.type != operand.type and self.at.op != "ret"):
            return None
        changed = self.takes(made.operand, *builder.blocks["entry"], params=builder.params[len(self.function.params) :])
        return changed._replace(result=made.type) if self.at.op == "ret" else changed


def any_constant(site: Site) -> Function | None:
    operand = site.operand
    return site.takes(site.numbers.constant(operand.type)) if operand and operand.type.kind == "int" else None


def any_mask(site: Site) -> Function | None:
    at = site.at
    if at.op != "shufflevector" or at.type.scalable:
        return None
    mask = draw_mask(site.choices, at.operands[0].type.lanes, at.type.lanes, operands=2, undefined_lane_rate=0.2)
    return edit.replace(site.function, at, at._replace(indices=mask))


def wrap(site: Site) -> Function | None:
    """One more instruction takes the operand, and stands in its place."""
    return site.grown(Expressions.wrap)


def regrow(site: Site) -> Function | None:
    return site.grown(lambda expressions, old: expressions.grow(old.type, 1))


def into_idiom(site: Site) -> Function | None:
    return site.grown(lambda code, old: build_idiom(code, site.choices.pick(site.swarm.idioms), old.type, old))


def splice(site: Site) -> Function | None:
    """Computes the operand with code from the entry block of another function."""
    donor = site.choices.pick(site.donors or [site.function])
    body = [each for each in donor.blocks[0].instructions if each.name]
    fitting = [each for each in body if site.operand and each.type == site.operand.type]
    if not fitting:
        return None
    values: dict[str, Operand] = {each.name: Ref(each.type, site.prefix + each.name) for each in body}
    scope, params = [*(param.ref for param in site.function.params), *site.earlier], []
    for param in donor.params:
        alike = [ref for ref in scope if ref.type == param.type]
        if not alike:
            params.append(param._replace(name=site.prefix + param.name))
        values[param.name] = site.choices.pick(alike) if alike else params[-1].ref
    entry = edit.substitute(donor, values).blocks[0].instructions
    moved = [each._replace(name=site.prefix + each.name) for each in entry if each.name]
    return site.takes(values[site.choices.pick(fitting).name], *moved, params=params)
