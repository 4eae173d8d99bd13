"""The random part of the language that one batch uses. Leaving most out makes the rest meet often."""

from typing import Literal, NamedTuple

from fuzz.generate.choices import Choices
from reference.ir.opcodes import OPCODES
from reference.ir.types import Type, integer
from reference.ir.values import POISON, UNDEF
from reference.syntax.dialect import Dialect, has_opcode


def _siblings_of(*ops: str) -> tuple[str, ...]:
    return tuple(sibling for op in ops for sibling in OPCODES[op].siblings)


_COMMON = (*_siblings_of("add", "and", "and", "shl", "shl"), *("select", "resize", "shuffle") * 3, "sub", "add")
_MAKING_LANES = ("bitcast", "shuffle", "insert", "extract", "reduce", "splat")
_SHAPING = ("select", "resize", *_MAKING_LANES)
_RARE = (
    *_siblings_of("udiv", "smin", "uadd.sat", "ushl.sat", "fshl", "ctlz", "abs", "scmp"),
    *_SHAPING * 2,
    *("fshl", "fshr", "overflow", "overflow", "freeze", "not", "not", "negate", "branch", "load", "float"),
)

_USUAL_WIDTHS = (8, 8, 16, 16, 32, 32, 64)
_ODD_WIDTHS = (1, 1, 2, 2, 3, 4, 4, 5, 6, 7, 9, 12, 15, 17, 24, 31, 33, 48, 63, 65, 128)
_ODD_LANES = (1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 6, 7, 8, 8, 12, 16, 16, 32, 64)
# Past this a back end spends its time on splitting, and finds nothing that half the size does not.
MAX_VECTOR_BITS = 512

Palette = Literal["any", "small", "scalar"]


class Swarm(NamedTuple):
    """The types, operations and idioms that a group of cases draws from.

    Each rate is a probability. `textbook_rate` is that of an idiom taking its usual option, `uneven_rate` that of a
    constant not being a splat, `use_rate` that of a value getting an extra use, and `disturbance_rate` that of a case
    being mutated. `undefined_lane` is `UNDEF` or `POISON`, whichever these cases use.
    """

    dialect: Dialect
    types: tuple[Type, ...]
    steps: tuple[str, ...]
    idioms: tuple[str, ...]
    idiom_rate: float
    textbook_rate: float
    flag_rate: float
    undefined_lane_rate: float
    undefined_lane: int
    uneven_rate: float
    attribute_rate: float
    use_rate: float
    disturbance_rate: float
    size: int

    def plain(self) -> "Swarm":
        return self._replace(undefined_lane_rate=0, uneven_rate=0, use_rate=0, attribute_rate=0, flag_rate=0)


def _small_type(choices: Choices) -> Type:
    """`opt` folds most types alike, and on these a rare input is soon met and a proof is quick."""
    bits = choices.one_of(8, 8, 8, 8, 16, 32, choices.pick(_ODD_WIDTHS[:12]), choices.pick(_ODD_WIDTHS[4:12]))
    return integer(bits, choices.one_of(0, 0, 0, 0, 2, 2, 2, 4, 4, 3))


def _scalar_type(choices: Choices) -> Type:
    """A back end takes a scalar in a fraction of a vector's time, and widens an odd one by rules of its own."""
    return integer(choices.one_of(32, 64, choices.pick(_USUAL_WIDTHS), *choices.some(_ODD_WIDTHS[4:], 2)))


def draw_type(choices: Choices) -> Type:
    shape = choices.below(20)
    usual, odd = choices.pick(_USUAL_WIDTHS), choices.pick(_ODD_WIDTHS)
    if shape < 7:
        return integer(usual, choices.one_of(*[128] * 7, 64, 64, 256, 256, 512) // usual)
    if shape < 10:
        return integer(usual)
    if shape < 12:
        return integer(odd)
    bits = usual if shape < 17 else odd
    # Lanes of an odd width are handled one by one, at many times the cost.
    return integer(bits, min(choices.pick(_ODD_LANES), MAX_VECTOR_BITS // bits, 64 if bits in (1, usual) else 12))


def draw_swarm(choices: Choices, dialect: Dialect, idioms: tuple[str, ...], palette: Palette = "any") -> Swarm:
    steps = (*choices.some(_COMMON, choices.between(2, 8)), *choices.some(_RARE, choices.between(1, 6)))
    if palette == "scalar":
        steps = (*(step for step in steps if step not in _MAKING_LANES), "resize")
    draw = {"any": draw_type, "small": _small_type, "scalar": _scalar_type}[palette]
    uses_undef = "poison" not in dialect or choices.chance(0.15)
    return Swarm(
        dialect,
        types=tuple(draw(choices) for _ in range(choices.between(2, 5))),
        steps=tuple(step for step in steps if has_opcode(dialect, step)),
        idioms=choices.some(idioms, choices.one_of(3, 8, 20)),
        idiom_rate=choices.one_of(0.0, 0.3, 0.7, 0.7, 0.9),
        textbook_rate=choices.one_of(0.0, 0.4, 0.7),
        flag_rate=choices.one_of(0.0, 0.1, 0.25, 0.5),
        undefined_lane_rate=choices.one_of(0.0, 0.0, 0.1, 0.3),
        undefined_lane=UNDEF if uses_undef else POISON,
        uneven_rate=choices.one_of(0.0, 0.1, 0.4),
        attribute_rate=choices.one_of(0.0, 0.0, 0.1, 0.4),
        use_rate=choices.one_of(0.0, 0.0, 0.05, 0.2),
        disturbance_rate=choices.one_of(0.2, 0.5, 0.7),
        size=choices.one_of(3, 4, 6, 9),
    )
