"""The calling conventions that a miscompiled module may need: those in its text, and an ABI that its flags choose."""

from collections.abc import Collection
from dataclasses import replace

from oracles.modules.outline import Outline
from oracles.setup import Setup
from oracles.targets.flags import Flags, values_of, with_option_as_in
from oracles.targets.target import Target

_ABI = "target-abi"


def conventions_of(target: Target, flags: Flags, text: str) -> tuple[str, ...]:
    """The names of those that are not the target's own."""
    abis = (each for each in values_of(flags, _ABI) if each not in values_of(target.flags, _ABI))
    return (*Outline(text).conventions(), *abis)


def without_conventions(setup: Setup, text: str, conventions: Collection[str]) -> tuple[Setup, str]:
    """The setup and the module, with the target's own convention in place of these."""
    if any(each in conventions for each in values_of(setup.flags, _ABI)):
        setup = replace(setup, flags=with_option_as_in(setup.flags, setup.target.flags, _ABI))
    outline = Outline(text)
    written = [each for each in outline.conventions() if each in conventions]
    return setup, outline.without_conventions(written) if written else text
