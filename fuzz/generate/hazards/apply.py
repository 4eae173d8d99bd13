"""Apply the hazards to a case: each in turn, or several at once."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from fuzz.generate.choices import Choices
from fuzz.generate.hazards import attributes, constants, floats, operations, types
from fuzz.generate.swarm import MAX_VECTOR_BITS
from reference.ir import edit
from reference.ir.function import Function, Instruction
from reference.ir.opcodes import TERMINATORS
from reference.ir.validate import has_narrow_index, is_valid
from reference.syntax.dialect import Dialect, features_of


class Hazards(NamedTuple):
    """Some change one instruction, and others the whole function."""

    of_instruction: tuple[Callable[[Function, Instruction], Iterable[Function]], ...]
    of_function: tuple[Callable[[Function], Iterable[Function]], ...]


# The first round has the hazards that give few variants and most often show a fault. Every entry of the
# catalogue gets those before any entry gets the second round's.
FOR_OPT = (
    Hazards(
        (
            attributes.toggle_flag,
            attributes.call_attribute,
            constants.poison_lane,
            constants.off_by_one,
            constants.other_mask_lane,
            constants.index_out_of_range,
            operations.swap_operands,
            operations.logical_select,
            operations.scalar_condition,
            floats.toggle_fast_math,
            floats.other_sign,
        ),
        (
            attributes.flag_everywhere,
            types.odd_width,
            types.lane_count,
            floats.fast_math_everywhere,
            floats.other_format,
        ),
    ),
    Hazards(
        (
            attributes.twin_with_flag,
            constants.different_lane,
            constants.edge_constant,
            operations.sibling_opcode,
            operations.opcode_everywhere,
            operations.other_predicate,
            operations.new_argument,
            operations.extra_use,
            floats.special_number,
            floats.other_classes,
        ),
        (types.extreme_width, types.scalable_vector, floats.nofpclass),
    ),
    Hazards(
        (
            constants.undef_lane,
            constants.poison_operand,
            constants.related_constant,
            operations.unrelated_opcode,
            operations.other_value,
            operations.freeze_result,
            operations.across_bitcast,
            constants.other_immediate,
            floats.related_number,
            floats.negated_operand,
            floats.rewrite_flag,
        ),
        (
            attributes.argument_attribute,
            constants.constant_argument,
            types.usual_width,
            types.register_count,
            floats.special_argument,
        ),
    ),
)
FOR_BACK_ENDS = (
    Hazards(
        (
            constants.off_by_one,
            constants.poison_lane,
            operations.swap_operands,
            operations.sibling_opcode,
            operations.new_argument,
            floats.other_sign,
        ),
        (types.illegal_width, types.lane_count, attributes.flag_everywhere, floats.other_format),
    ),
    Hazards(
        (
            attributes.toggle_flag,
            attributes.twin_with_flag,
            constants.edge_constant,
            constants.different_lane,
            constants.other_mask_lane,
            operations.other_predicate,
            operations.split_block,
            constants.other_immediate,
            floats.toggle_fast_math,
            floats.special_number,
        ),
        (types.usual_width, types.register_count, types.other_lanes_in_register, floats.fast_math_everywhere),
    ),
    Hazards(
        (
            constants.immediate_edge,
            constants.related_constant,
            operations.other_value,
            operations.extra_use,
            operations.freeze_result,
            operations.across_bitcast,
            floats.related_number,
            floats.other_classes,
            floats.negated_operand,
        ),
        (constants.constant_argument, floats.special_argument, floats.nofpclass),
    ),
)
ROUNDS = len(FOR_OPT)


def in_turn(function: Function, hazards: Hazards, dialect: Dialect) -> list[Function]:
    """Every distinct variant that one of the hazards gives."""
    variants = [variant for hazard in hazards.of_function for variant in hazard(function)]
    for at in _sites(function):
        variants += [variant for hazard in hazards.of_instruction for variant in hazard(function, at)]
    distinct = dict.fromkeys(variants)
    distinct.pop(function, None)
    return list(filter(None, (_usable(variant, dialect) for variant in distinct)))


def stacked(choices: Choices, function: Function, rounds: Sequence[Hazards], dialect: Dialect) -> Function:
    """The function after two or three hazards. Those that find nothing to change are drawn again."""
    left = choices.one_of(2, 2, 3)
    for _ in range(8 * left):
        if variant := with_one_hazard(choices, function, rounds, dialect):
            function, left = variant, left - 1
        if not left:
            break
    return function


def with_one_hazard(
    choices: Choices, function: Function, rounds: Sequence[Hazards], dialect: Dialect
) -> Function | None:
    """The function after one drawn hazard, or nothing if that found nothing to change."""
    idle = frozenset() if any(type_.kind == "float" for type_ in function.types()) else floats.HAZARDS
    if choices.chance(0.12):
        of_function = [hazard for each in rounds for hazard in each.of_function if hazard not in idle]
        variants = list(choices.pick(of_function)(function))
    else:
        of_instruction = [hazard for each in rounds for hazard in each.of_instruction if hazard not in idle]
        variants = list(choices.pick(of_instruction)(function, choices.pick(_sites(function))))
    return _usable(choices.pick(variants), dialect) if variants else None


def _sites(function: Function) -> list[Instruction]:
    """A function that only branches and returns has just that to change."""
    body = list(function.instructions())
    return [each for each in body if each.op not in TERMINATORS] or body


def _usable(variant: Function, dialect: Dialect) -> Function | None:
    if not is_valid(variant) or not features_of(variant) <= dialect or has_narrow_index(variant):
        return None
    if any(type_.total_bits > 2 * MAX_VECTOR_BITS for type_ in variant.types()):
        return None
    variant = edit.name_callees_by_type(edit.remove_unused_params(edit.remove_dead_code(variant)))
    return variant if variant.size else None
