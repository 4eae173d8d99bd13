"""The function behind each oracle, and the setups in which each is asked."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from oracles import execution, foreign_instructions, refinement
from oracles.llvm.cpus import listed_for
from oracles.llvm.toolchain import Toolchain
from oracles.missed import folds, regression, search, sinking, variants
from oracles.oracle import Oracle
from oracles.setup import Options, Setup
from oracles.targets.flags import Flags, architecture_flags
from oracles.targets.opt import DEFAULT_PIPELINE
from oracles.targets.table import target_named
from oracles.targets.target import BackEnd, Tool
from oracles.verdict import Verdict
from reference.ir.function import Function

Examiner = Callable[[Setup, Sequence[Function], Options], Iterator[Verdict]]

ORACLES: dict[Oracle, Examiner] = {
    Oracle.REFINEMENT: refinement.examine,
    Oracle.EXECUTION: execution.examine,
    Oracle.INSTRUCTIONS: foreign_instructions.examine,
    Oracle.REFERENCE: folds.examine_missed,
    Oracle.HARMFUL: folds.examine_harmful,
    Oracle.SINKING: sinking.examine,
    Oracle.SEARCH: search.examine,
    Oracle.REGRESSION: regression.examine,
    **dict.fromkeys(variants.VARIANTS, variants.examine),
}


def examine(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    """A verdict for each function, in order. Some oracles work a verdict out only when it is read."""
    return ORACLES[setup.oracle](setup, functions, options)


def examine_one(setup: Setup, function: Function, options: Options) -> Verdict:
    return next(examine(setup, [function], options))


def correctness_setup(toolchain: Toolchain, name: str, flags: Flags | None = None) -> Setup:
    """The setup that looks for miscompiles and crashes on a target. The flags default to the target's own."""
    target = target_named(name)
    oracle = Oracle.EXECUTION if target.tool is Tool.LLC else Oracle.REFINEMENT
    return Setup(toolchain, target, target.flags if flags is None else flags, oracle)


def common_cpus_of(toolchain: Toolchain, back_end: BackEnd) -> list[str]:
    """Those of the back end's common CPUs that the toolchain knows."""
    listed = listed_for(toolchain, architecture_flags(back_end.flags)).cpus
    return [cpu for cpu in back_end.common_cpus if cpu in listed]


def instruction_setups(setup: Setup) -> list[Setup]:
    """The setup that looks for instructions which the CPU lacks, if the setup is a back end's that we can read."""
    is_readable = setup.tool is Tool.LLC and setup.target.judges_values
    return [replace(setup, oracle=Oracle.INSTRUCTIONS)] if is_readable else []


def with_triple(setup: Setup, triple: str) -> Setup:
    """Some passes of `opt` decide by the triple, and we do not print the file's own again."""
    if setup.tool is not Tool.OPT or not triple or any("mtriple" in flag for flag in setup.flags):
        return setup
    aimed = replace(setup, flags=(*setup.flags, f"-mtriple={triple}"))
    return setup if aimed.refusal() else aimed


def cost_setups(toolchain: Toolchain, name: str, flags: Flags | None, older: Toolchain | None) -> list[Setup]:
    """The setups that look for missed folds, as far as those make sense for a target and its flags."""
    target = target_named(name)
    if flags is None:
        flags = (*target.flags, *target.cost_features)
    # Of the passes, only InstCombine is meant to make the folds.
    if target.fallback or not target.judges_values or not _aims_at_speed(flags):
        return []
    if target.tool is Tool.LLC:
        oracles = [Oracle.REFERENCE, Oracle.HARMFUL]
    elif any(map(_runs_instcombine, flags)):
        oracles = [Oracle.REFERENCE, *variants.VARIANTS]
    else:
        return []
    setups = [Setup(toolchain, target, flags, oracle) for oracle in oracles]
    if older:
        setups.append(Setup(toolchain, target, flags, Oracle.REGRESSION, older))
    return setups


def real_code_setups(toolchain: Toolchain, name: str, flags: Flags, older: Toolchain | None) -> list[Setup]:
    """The setups that look for missed folds in loops and in real code. The search is for the latter alone."""
    target = target_named(name)
    if target.tool is Tool.OPT:
        return [Setup(toolchain, target, (DEFAULT_PIPELINE,), Oracle.SEARCH)] * any(map(_runs_instcombine, flags))
    setups = [Setup(toolchain, target, flags, Oracle.SINKING)]
    if older:
        setups.append(Setup(toolchain, target, flags, Oracle.REGRESSION, older))
    return setups if target.judges_values and _aims_at_speed(flags) else []


def _aims_at_speed(flags: Flags) -> bool:
    return "-O0" not in flags and "-global-isel" not in flags


def _runs_instcombine(flag: str) -> bool:
    return "instcombine" in flag.replace("aggressive-instcombine", "") or "default<O" in flag
