"""Every target by name. A new back end is one file in this folder, and one entry in `BACK_ENDS`."""

from oracles.targets.aarch64 import AARCH64, AARCH64_GISEL
from oracles.targets.aarch64_be import AARCH64_BE
from oracles.targets.aarch64_sve import AARCH64_SVE
from oracles.targets.arm import ARM
from oracles.targets.flags import DEFAULT_LEVEL, Flags, architecture_in, option_of, overridden
from oracles.targets.i686 import I686
from oracles.targets.opt import OPT, REFERENCE
from oracles.targets.other import OTHER
from oracles.targets.ppc64le import PPC64LE
from oracles.targets.riscv64 import RISCV64
from oracles.targets.s390x import S390X
from oracles.targets.target import Target, Tool
from oracles.targets.wasm32 import WASM32
from oracles.targets.x86_64 import X86_64

BACK_ENDS = {
    each.name: each
    for each in (WASM32, AARCH64, AARCH64_GISEL, X86_64, RISCV64, AARCH64_SVE, AARCH64_BE, ARM, PPC64LE, S390X, I686)
}
# These are the targets that a user can ask for. The reference optimizer is checked in every campaign.
TARGETS: dict[str, Target] = {OPT.name: OPT, **BACK_ENDS, OTHER.name: OTHER}
JUDGED_TARGETS = tuple(name for name, each in TARGETS.items() if each.judges_values)
DEFAULT_TARGETS = (OPT.name, WASM32.name, AARCH64.name)


def target_named(name: str) -> Target:
    return REFERENCE if name == REFERENCE.name else TARGETS[name]


def completed(target: Target, flags: Flags) -> Flags:
    """Flags that name no triple would compile for this host, so they are added to the back end's own."""
    given = {option_of(flag) for flag in flags}
    if target.tool is not Tool.LLC or given & {"mtriple", "march"}:
        return flags
    return overridden(target.flags, flags)


def varied(target: Target, variation: Flags, others: Flags = (DEFAULT_LEVEL,)) -> Flags:
    """The flags of a back end with one of its variations, and with a level and any `others`."""
    return completed(target, (*variation, *others))


def implied_target(flags: Flags) -> str | None:
    """The target that the flags are meant for, if they say."""
    text = " ".join(flags)
    if OPT.flag_marker in text:  # A pipeline may name a triple too.
        return OPT.name
    named = architecture_in(flags)
    candidates = [each for each in BACK_ENDS.values() if each.has_architecture(named)]
    if named and not candidates:
        return OTHER.name
    # Of the targets for one architecture, the table has the plainest first.
    marked = [each for each in candidates or BACK_ENDS.values() if each.flag_marker in text]
    if marked:
        return marked[-1].name
    return candidates[0].name if candidates else None
