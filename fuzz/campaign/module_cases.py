"""The cases that stay text: generated calls, and the functions of LLVM's tests that we do not model."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from fuzz.generate.calls import PATTERN, Abi, calls_module
from fuzz.generate.cases import Recipe
from oracles.differential.judge import machine_for
from oracles.harness.callers import pointer_to
from oracles.llvm import process
from oracles.setup import Setup
from oracles.targets.flags import architecture_flags, values_of
from oracles.targets.target import VariableArguments

TESTS_PATTERN = "tests"


class ModuleCases(NamedTuple):
    pattern: str
    origin: str
    text: str
    # The functions that are cases. The others are only called by these.
    names: Sequence[str]


def generated_calls(recipe: Recipe, setup: Setup) -> ModuleCases:
    """They use the conventions and the features of the back end that will run them."""
    machine = machine_for(setup)
    back_end = machine.back_end
    # Other flags that come with a variation's features may change the ABI.
    plain = (each for each in back_end.variations if len(each) == 1 and machine.back_end is machine.target)
    conventions = (*back_end.conventions, *back_end.module_conventions)
    plain_command = machine.toolchain.llc_command(architecture_flags(machine.flags))
    abi = Abi(
        conventions=tuple(each for each in conventions if _knows(plain_command, each)),
        features=tuple(features for each in plain for features in values_of(each, "mattr")),
        takes_variable_vectors=back_end.variable_arguments is VariableArguments.IN_MEMORY_WITH_VECTORS,
    )
    text, names = calls_module(recipe.seed, recipe.first, recipe.count, abi, pointer_to("i8", recipe.dialect))
    triple = [back_end.triple, *values_of(machine.flags, "mtriple")][-1]
    return ModuleCases(PATTERN, PATTERN, f'target triple = "{triple}"\n{text}', names)


@lru_cache(maxsize=256)
def _knows(command: tuple[str, ...], convention: str) -> bool:
    """An older release lacks some conventions."""
    return process.run(command, f"define {convention} void @f() {{ ret void }}".encode()).ok
