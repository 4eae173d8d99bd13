"""The rules of the LangRef that differ between releases."""

from collections.abc import Sequence
from typing import NamedTuple

from reference.algebra.floating import FloatRules
from reference.ir.function import Function


class LangRef(NamedTuple):
    """Each field is a rule by which an older release differs from today's Language Reference."""

    unused_lane_is_undef: bool = False
    zero_count_is_undef: bool = False
    boolean_select_is_logic: bool = False
    broken_range_is_undefined: bool = False
    empty_lane_mask_is_poison: bool = False
    overflowing_step_is_poison: bool = False
    floats: FloatRules = FloatRules()


def langrefs_of(major: int) -> tuple[LangRef, ...]:
    """A release is wrong only where it is wrong under every one of these."""
    langrefs = [LangRef(floats=FloatRules(any_payload=major <= 17))]
    if major <= 16:
        langrefs.append(langrefs[0]._replace(unused_lane_is_undef=True))
    if major <= 15:
        langrefs += [each._replace(broken_range_is_undefined=True) for each in langrefs]
    if major <= 13:
        langrefs += [each._replace(zero_count_is_undef=True) for each in langrefs]
    if major <= 12:
        langrefs += [each._replace(boolean_select_is_logic=True) for each in langrefs]
    if major <= 21:
        langrefs += [each._replace(empty_lane_mask_is_poison=True) for each in langrefs]
        langrefs += [each._replace(overflowing_step_is_poison=True) for each in langrefs]
    return tuple(langrefs)


def distinct(langrefs: Sequence[LangRef], *functions: Function) -> Sequence[LangRef]:
    """Drops the LangRefs that differ only about `!range` if no function has it, to save proving a thing twice."""
    if any(each.attributes.range_metadata for function in functions for each in function.instructions()):
        return langrefs
    return list(dict.fromkeys(each._replace(broken_range_is_undefined=False) for each in langrefs))
