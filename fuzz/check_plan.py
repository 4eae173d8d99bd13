"""The setups under which `fuzz check` tries a file: those that the user asked for, the file's own, and common CPUs."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from oracles.errors import ToolError
from oracles.llvm.toolchain import Toolchain
from oracles.modules.outline import Outline
from oracles.modules.source import Source
from oracles.registry import (
    common_cpus_of,
    correctness_setup,
    cost_setups,
    instruction_setups,
    real_code_setups,
    with_triple,
)
from oracles.setup import Setup
from oracles.targets.flags import DEFAULT_LEVEL, Flags, values_of
from oracles.targets.opt import OPT
from oracles.targets.table import BACK_ENDS, TARGETS, completed, implied_target, varied
from oracles.targets.target import BackEnd, Tool

# Beside its plain CPU, a back end is tried at this many common ones. Each takes about a second.
_COMMON_CPUS = 2
# These go into commands, so a value with any odd character counts as none.
_NAMES = re.compile(r"[\w.+,-]+", re.ASCII)
_TARGET_ABI = re.compile(r'!"target-abi", !"([\w-]+)"', re.ASCII)


class Request(NamedTuple):
    """What the user asks of every file."""

    toolchain: Toolchain
    # With none, a file's triple and its RUN lines choose them, and a file without a triple goes to all.
    targets: tuple[str, ...] = ()
    flags: Flags | None = None
    # The text of an input to try first, for every function.
    given: str | None = None
    # The triple of IR that we made from C is our own choice.
    follows_the_file: bool = True


class Plan(NamedTuple):
    # The setups of one group share a pipeline, so that `opt`'s output goes on to the back ends.
    groups: list[list[Setup]]
    # One setup for each target and set of flags. The module as a whole is given to each.
    plain: list[Setup]
    # Those of the plain setups under which values cannot be judged.
    unjudged: list[Setup]
    # Those that neither the user nor a RUN line asked for. It is enough that one of a target's gives a verdict.
    optional: list[Setup]
    warnings: list[str]


def plan_for(source: Source, request: Request) -> Plan:
    """Raises `ToolError` if the toolchain refuses what the user asked for."""
    toolchain, triple = request.toolchain, source.module.triple
    plan = Plan([], [], [], [], [])
    own = _own_flags(source) if request.flags is None and request.follows_the_file else ()
    targets = request.targets or _targets_for(own, toolchain, plan.warnings)
    by_target = [list(_setups(toolchain, name, request.flags, own, triple, plan.warnings)) for name in targets]
    for place, setups in enumerate(zip_longest(*by_target)):
        plain = [setup for setup in setups if setup]
        plan.plain.extend(plain)
        plan.groups.append([*plain, *(each for setup in plain for each in instruction_setups(setup))])
        if not place:
            plan.groups[0] += (each for setup in plain for each in _for_missed_folds(setup, triple))
    plan.optional.extend(plan.plain if request.flags is None else ())
    for line in source.run_lines if request.flags is None else ():
        if line.target not in targets and (request.targets or line.portable):
            continue
        setup = with_triple(correctness_setup(toolchain, line.target, line.flags), triple)
        if refusal := setup.refusal():
            plan.warnings.append(f"a RUN line is left out: {refusal}")
        elif setup in plan.optional:
            plan.optional.remove(setup)
        elif setup not in plan.plain:
            plan.plain.append(setup)
            if line.judges_values:
                plan.groups.append([setup, *instruction_setups(setup)])
            else:
                plan.unjudged.append(setup)
    return plan


def _own_flags(source: Source) -> Flags:
    """The flags of `llc` for the file's triple, with the CPU, the features and the ABI that all its functions share."""
    if not source.module.triple:
        return ()
    outline = Outline(source.text)
    attributes = [outline.string_attributes(name) for name in outline.definitions] or [{}]
    cpus = {each.get("target-cpu", "") for each in attributes}
    first, *others = (each.get("target-features", "").split(",") for each in attributes)
    shared = {
        "mcpu": cpus.pop() if len(cpus) == 1 else "",
        "mattr": ",".join(feature for feature in first if all(feature in each for each in others)),
        "target-abi": "".join(_TARGET_ABI.findall(source.text)[:1]),
    }
    named = (f"-{option}={value}" for option, value in shared.items() if _NAMES.fullmatch(value))
    return (f"-mtriple={source.module.triple}", *named, DEFAULT_LEVEL)


def _targets_for(own: Flags, toolchain: Toolchain, warnings: list[str]) -> list[str]:
    if own and (implied := implied_target(own)) and not correctness_setup(toolchain, implied, own).refusal():
        return [OPT.name, implied]
    if own:
        warnings.append(f"LLVM {toolchain.version} has no back end for its triple, so it goes to all the others")
    return targets_in(toolchain)


def targets_in(toolchain: Toolchain) -> list[str]:
    """`opt`, and each back end with a machine that the toolchain was built with."""
    return [OPT.name, *(name for name in BACK_ENDS if not correctness_setup(toolchain, name).refusal())]


def _setups(
    toolchain: Toolchain, name: str, flags: Flags | None, own: Flags, triple: str, warnings: list[str]
) -> Iterator[Setup]:
    target = TARGETS[name]
    usual = correctness_setup(toolchain, name, None if flags is None else completed(target, flags))
    if flags is None and isinstance(target, BackEnd) and _is_for(target, own):
        setup = correctness_setup(toolchain, name, own)
        if refusal := setup.refusal():
            warnings.append(f"its own triple and features are left out: {refusal}")
        else:
            yield setup
            names_its_cpu = values_of(own, "mcpu") or values_of(own, "mattr")
            if not target.judges_values or (names_its_cpu and not setup.output_obstacle()):
                return
    if refusal := usual.refusal():
        raise ToolError(refusal)
    yield with_triple(usual, triple)
    if flags is None and isinstance(target, BackEnd) and not target.fallback:
        for cpu in common_cpus_of(toolchain, target)[:_COMMON_CPUS]:
            yield correctness_setup(toolchain, name, varied(target, (f"-mcpu={cpu}",)))


def _is_for(back_end: BackEnd, own: Flags) -> bool:
    return bool(own) and implied_target(own) == back_end.name


def _for_missed_folds(plain: Setup, triple: str) -> Sequence[Setup]:
    """Under a back end's own flags, code is counted under the further features that it names for that."""
    toolchain, name = plain.toolchain, plain.target.name
    is_usual = plain.tool is Tool.LLC and plain.flags == plain.target.flags
    costs = cost_setups(toolchain, name, None if is_usual else plain.flags, None)
    costs += (with_triple(each, triple) for each in real_code_setups(toolchain, name, plain.flags, None))
    return [setup for setup in costs if not setup.refusal()]
