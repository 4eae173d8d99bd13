"""What a campaign is asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from fuzz.campaign.focus.functions import Focus
from fuzz.patches.patch import Patch
from fuzz.seeds.files import SeedFile
from fuzz.seeds.library import Library
from oracles.llvm.toolchain import Toolchain
from oracles.targets.flags import Flags
from reference.syntax.dialect import Dialect


@dataclass(frozen=True)
class Limits:
    """The run ends at the first of these. With none it goes on until it is stopped."""

    seconds: float | None = None
    cpu_seconds: float | None = None
    cases: int | None = None

    def __bool__(self) -> bool:
        return self != Limits()

    @property
    def allows_cases(self) -> bool:
        """A run of no cases, or of no time, only reduces what is pending."""
        return 0 not in (self.cases, self.seconds, self.cpu_seconds)

    @property
    def is_short(self) -> bool:
        """Whether it ends within about a quarter of an hour, which large downloads or more seeds would not repay.

        A run of no cases takes as long as its findings need.
        """
        limits = ((self.seconds, 900), (self.cpu_seconds, 1800), (self.cases, 100_000))
        return self.cases != 0 and any(limit is not None and limit < long for limit, long in limits)


@dataclass(frozen=True)
class Request:
    toolchains: tuple[Toolchain, ...]
    targets: tuple[str, ...]
    patterns: tuple[str, ...]
    seed: int
    limits: Limits = Limits()
    feedback: bool = False
    inject: str = ""
    baseline: Toolchain | None = None
    is_gate: bool = False
    # These replace the flags of the one target.
    flags: Flags | None = None
    focus: Focus = field(default_factory=Focus)
    libraries: Sequence[Library] = ()
    patch: Patch = field(default_factory=Patch)
    # What each of the patch's tests gives.
    patch_files: Sequence[SeedFile] = ()

    @property
    def is_aimed(self) -> bool:
        return self.flags is not None or bool(self.focus)

    @property
    def compares_builds(self) -> bool:
        """Whether only what the patch causes is asked for, so that what the baseline does alike is left alone."""
        return self.baseline is not None and bool(self.patch.changed)

    @property
    def baseline_is_of_another_version(self) -> bool:
        """Such a baseline lacks more than the patch."""
        return self.baseline is not None and any(x.version != self.baseline.version for x in self.toolchains)

    @property
    def baseline_is_the_same(self) -> bool:
        return self.baseline is not None and all(each.build == self.baseline.build for each in self.toolchains)

    @cached_property
    def dialect(self) -> Dialect:
        """What every toolchain accepts."""
        first, *others = (each.dialect for each in (*self.toolchains, self.baseline) if each)
        return first.intersection(*others)
