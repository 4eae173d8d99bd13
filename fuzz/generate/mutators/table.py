"""Every mutator, with the round in which a seed gets its forms and the weight with which it is drawn."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from fuzz.generate.mutators import floats, growth, lines, structure, types
from reference.ir.function import Function, Instruction

# A seed is first taken at the types that the mutators of round `FORM` give. Each round's mutators then change each of
# those. The early rounds have the mutators with few forms that most often show a fault.
FORM, LAST_ROUND, NEVER = 0, 3, -1


@dataclass(frozen=True, eq=False)
class OfLine:
    """Its forms depend only on the instruction, so they are made and checked once for all the cases that hold it."""

    change: Callable[[Instruction], Iterable[Instruction]]
    opt_round: int
    llc_round: int
    weight: int


@dataclass(frozen=True, eq=False)
class AtInstruction:
    change: Callable[[Function, Instruction], Iterable[Function]]
    opt_round: int
    llc_round: int
    weight: int


@dataclass(frozen=True, eq=False)
class OfFunction:
    change: Callable[[Function], Iterable[Function]]
    opt_round: int
    llc_round: int
    weight: int


@dataclass(frozen=True, eq=False)
class Drawn:
    change: Callable[[growth.Site], Function | None]
    weight: int
    opt_round = llc_round = NEVER


Mutator = OfLine | AtInstruction | OfFunction | Drawn

# docs/benchmarks.md names those that find most. The rounds for `llc` are not measured.
MUTATORS: tuple[Mutator, ...] = (
    OfFunction(types.two_odd_lanes, FORM, NEVER, 1),
    OfFunction(types.odd_width, FORM, NEVER, 1),
    OfFunction(types.two_lanes, FORM, NEVER, 1),
    OfFunction(types.three_narrow_lanes, FORM, NEVER, 1),
    OfFunction(types.whole_register, NEVER, FORM, 0),
    OfFunction(types.promoted_width, NEVER, FORM, 0),
    OfLine(lines.toggle_flag, 1, 2, 12),
    OfLine(lines.call_attribute, 1, NEVER, 4),
    OfLine(lines.swap_operands, 1, 1, 3),
    OfLine(lines.logical_select, 1, 3, 4),
    OfLine(lines.poison_lane, 1, 1, 5),
    OfLine(lines.other_mask_lane, 1, 2, 4),
    OfLine(lines.other_index, 1, 2, 2),
    OfLine(floats.toggle_fast_math, 1, 2, 6),
    OfLine(floats.other_sign, 1, 1, 3),
    OfLine(lines.off_by_one, 2, 1, 5),
    OfLine(lines.sibling_opcode, 2, 1, 5),
    OfLine(lines.other_predicate, 2, 2, 5),
    OfLine(lines.edge_constant, 2, 2, 8),
    OfLine(lines.different_lane, 2, 2, 4),
    OfLine(floats.special_number, 2, 2, 3),
    OfLine(floats.other_classes, 2, 3, 2),
    AtInstruction(structure.new_argument, 2, 1, 3),
    AtInstruction(structure.scalar_condition, 2, 3, 1),
    AtInstruction(structure.twin_with_flag, 2, 2, 2),
    AtInstruction(structure.extra_use, 2, 3, 1),
    OfFunction(structure.all_flags, 2, 3, 0),
    OfFunction(floats.fast_math_everywhere, 2, 2, 1),
    OfLine(lines.related_constant, 3, 3, 3),
    OfLine(lines.unrelated_opcode, 3, 3, 3),
    OfLine(lines.range_metadata, 3, NEVER, 1),
    OfLine(lines.poison_operand, 3, NEVER, 1),
    OfLine(lines.undef_lane, 3, NEVER, 0),
    OfLine(lines.other_immediate, 3, 2, 1),
    OfLine(lines.immediate_edge, NEVER, 3, 0),
    OfLine(floats.related_number, 3, 3, 1),
    OfLine(floats.rewrite_flag, 3, NEVER, 1),
    AtInstruction(structure.other_value, 3, 3, 4),
    AtInstruction(structure.opcode_everywhere, 3, 3, 1),
    AtInstruction(structure.freeze_result, 3, 3, 1),
    AtInstruction(structure.negated_operand, 3, 3, 1),
    AtInstruction(structure.across_bitcast, 3, 3, 1),
    AtInstruction(structure.split_block, NEVER, 2, 0),
    OfFunction(structure.argument_attribute, 3, NEVER, 1),
    OfFunction(structure.constant_argument, 3, 3, 1),
    OfFunction(floats.nofpclass, 3, 3, 1),
    OfFunction(types.extreme_width, 3, 2, 0),
    OfFunction(types.usual_width, 3, 2, 1),
    OfFunction(types.lane_count, 3, 1, 0),
    OfFunction(types.other_lanes_in_register, NEVER, 2, 0),
    OfFunction(types.other_format, 3, 1, 0),
    OfFunction(types.scalable_vector, 3, NEVER, 0),
    Drawn(growth.any_constant, 6),
    Drawn(growth.any_mask, 4),
    Drawn(growth.wrap, 14),
    Drawn(growth.regrow, 10),
    Drawn(growth.into_idiom, 2),
    Drawn(growth.splice, 8),
)
