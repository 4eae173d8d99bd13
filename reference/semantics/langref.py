"""The rules of the LangRef that differ between releases."""

from collections.abc import Sequence
from typing import NamedTuple

from reference.ir.function import Function


class LangRef(NamedTuple):
    """Where older releases meant something else than today's language reference."""

    unused_lane_is_undef: bool = False
    zero_count_is_undef: bool = False
    boolean_select_is_logic: bool = False
    broken_range_is_undefined: bool = False


def langrefs_of(major: int) -> tuple[LangRef, ...]:
    """A release is wrong only where it is wrong under every one of these."""
    langrefs = [LangRef()]
    if major <= 16:
        langrefs.append(LangRef(unused_lane_is_undef=True))
    if major <= 15:
        langrefs += [each._replace(broken_range_is_undefined=True) for each in langrefs]
    if major <= 13:
        langrefs += [each._replace(zero_count_is_undef=True) for each in langrefs]
    if major <= 12:
        langrefs += [each._replace(boolean_select_is_logic=True) for each in langrefs]
    return tuple(langrefs)


def distinct(langrefs: Sequence[LangRef], *functions: Function) -> Sequence[LangRef]:
    """Few functions have `!range`, and for the others its two readings would be the same proof twice."""
    if any(each.attributes.range_metadata for function in functions for each in function.instructions()):
        return langrefs
    return list(dict.fromkeys(each._replace(broken_range_is_undefined=False) for each in langrefs))
