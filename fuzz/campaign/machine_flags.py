"""Draw the flags of a back end's job. The CPUs and features are those that the toolchain's own `llc` lists."""

import random
from collections.abc import Callable

from oracles.llvm.cpus import architectures_of, features_lacking, listed_for
from oracles.llvm.toolchain import Toolchain
from oracles.registry import common_cpus_of
from oracles.targets.flags import DEFAULT_LEVEL, VERIFY_MACHINE_CODE, Flags, architecture_flags
from oracles.targets.other import OTHER
from oracles.targets.table import implied_target, varied
from oracles.targets.target import BackEnd

# The weights of this file are guesses. A job has one of these levels, and runs the machine verifier in this share.
_LEVELS = (DEFAULT_LEVEL, DEFAULT_LEVEL, DEFAULT_LEVEL, "-O3", "-O1", "-O0")
_VERIFIED_SHARE = 0.2
# Most of the listed features are not what a CPU has, so this many are asked about at once.
_FEATURES_TO_ASK = 12


def draw_flags(toolchain: Toolchain, back_end: BackEnd, draws: random.Random) -> Flags:
    """A worker compiles its callers anew for each CPU, so over half of the jobs stay with the back end's variations."""
    ways = {_variation: 55, _common_cpu: 20, _any_cpu: 15, _features: 10}
    way: Callable[[Toolchain, BackEnd, random.Random], Flags] = draws.choices(list(ways), list(ways.values()))[0]
    if not back_end.judges_values:
        way = _any_architecture if way is _any_cpu else _variation
    others = [draws.choice(_LEVELS)]
    if draws.random() < _VERIFIED_SHARE:
        others.append(VERIFY_MACHINE_CODE)
    return varied(back_end, way(toolchain, back_end, draws), tuple(others))


def _variation(_toolchain: Toolchain, back_end: BackEnd, draws: random.Random) -> Flags:
    return draws.choice(back_end.variations)


def _common_cpu(toolchain: Toolchain, back_end: BackEnd, draws: random.Random) -> Flags:
    cpus = common_cpus_of(toolchain, back_end)
    return (f"-mcpu={draws.choice(cpus)}",) if cpus else ()


def _any_cpu(toolchain: Toolchain, back_end: BackEnd, draws: random.Random) -> Flags:
    architecture = architecture_flags(back_end.flags)
    cpu = draws.choice(listed_for(toolchain, architecture).cpus or ("generic",))
    if back_end.cpu_needs and features_lacking(toolchain, architecture, cpu, "", (back_end.cpu_needs,)) != frozenset():
        return ()
    return (f"-mcpu={cpu}",)


def _features(toolchain: Toolchain, back_end: BackEnd, draws: random.Random) -> Flags:
    """One or two that a common CPU has and the plain one lacks. Others reserve registers, or change the ABI."""
    architecture = architecture_flags(back_end.flags)
    listed, cpus = listed_for(toolchain, architecture).features, common_cpus_of(toolchain, back_end)
    if not cpus:
        return ()
    asked = tuple(draws.sample(listed, min(len(listed), _FEATURES_TO_ASK)))
    plain, common = (features_lacking(toolchain, architecture, cpu, "", asked) for cpu in ("", draws.choice(cpus)))
    if plain is None or common is None:
        return ()
    shipped = [f"+{name}" for name in asked if name in plain - common]
    return (f"-mattr={','.join(shipped[: draws.choice((1, 2))])}",) if shipped else ()


def _any_architecture(toolchain: Toolchain, _back_end: BackEnd, draws: random.Random) -> Flags:
    flags = [(f"-mtriple={name}",) for name in architectures_of(toolchain)]
    return draws.choice([each for each in flags if implied_target(each) == OTHER.name] or [()])
