"""What there is to know about one of a machine's own intrinsics."""

from collections.abc import Callable
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from reference.algebra.bits import Bits
from reference.ir.types import Type

# The place of the result among a call's types. The operands are at 0 and up.
RESULT = -1
Signature = tuple[Type, ...]


class Extension(StrEnum):
    """A machine's vector instructions. The names of their intrinsics begin with the value."""

    X86 = "x86"
    NEON = "aarch64.neon"
    SVE = "aarch64.sve"
    ARM_NEON = "arm.neon"
    WASM = "wasm"


class Wiring(Enum):
    """Which lanes a lane of the result comes from, and what a rule gets."""

    LANES = auto()  # the same lane of each operand, or all of a scalar
    LOW_COUNT = auto()  # a lane, and the low 64 bits of the second operand
    PACK = auto()  # one lane; each 128 bits of the result come from those of one operand and then the other
    PAIRS = auto()  # an even lane of both operands, and then the odd one after it
    BYTE_SHUFFLE = auto()  # no rule: an index picks within its 128 bits, and a negative one gives 0
    TABLE = auto()  # no rule: the last operand picks from all the others, and past their end gives 0
    TABLE_EXTENSION = auto()  # the same, but past the end a lane of the first operand is kept
    BLEND = auto()  # no rule: the signs of the third operand pick the second
    SIGN_MASK = auto()  # no rule: a bit for each lane's sign
    TEST = auto()  # all lanes at once
    MERGING = auto()  # after a predicate, as LANES; an inactive lane keeps the first operand's
    UNDEFINED_INACTIVE = auto()  # the same, but an inactive lane is undef
    ACTIVE_LANES = auto()  # all lanes at once, and the predicate
    PATTERN = auto()  # no rule: a predicate whose first lanes are active


class Role(Enum):
    """What an operand is for, so that a generator can give it telling values."""

    DATA = auto()
    AMOUNT = auto()
    SIGNED_AMOUNT = auto()
    INDICES = auto()
    MASK = auto()
    PREDICATE = auto()
    IMMEDIATE = auto()


class TargetIntrinsic(NamedTuple):
    """`group` names the intrinsics that LLVM handles in one place, and `forms` are the signatures that we model.

    `overloads` are the places of the types that the name spells. `features` are those that a function must ask for,
    beyond what its extension implies. If the last operand has to be a constant, `immediates` gives its legal values
    from the width of the result's lanes.
    """

    group: str
    wiring: Wiring
    rule: Callable[..., Bits] | None
    roles: tuple[Role, ...]
    forms: tuple[Signature, ...]
    overloads: tuple[int, ...] = ()
    features: str = ""
    immediates: Callable[[int], range] | None = None


ONE, TWO = (Role.DATA,), (Role.DATA, Role.DATA)


def left_amounts(bits: int) -> range:
    return range(bits)


def right_amounts(bits: int) -> range:
    return range(1, bits + 1)
