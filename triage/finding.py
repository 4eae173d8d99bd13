"""A finding, as it is stored and shown."""

from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from oracles.oracle import Oracle
from oracles.symptom import BREAKDOWNS, NO_SYMPTOM, Symptom
from reference.refinement.judgement import Kind

if TYPE_CHECKING:
    from oracles.llvm.toolchain import Toolchain


class Status(StrEnum):
    NEW = "new"
    REPORTED = "reported"
    FIXED = "fixed"
    DUPLICATE = "duplicate"
    WONTFIX = "wontfix"


class Culprit(StrEnum):
    """Whose fault a finding is."""

    LLVM = "llvm"
    REFERENCE = "reference"


class Presence(StrEnum):
    """Whether a toolchain has a finding's fault. Where builds of one release differ, the first of these counts."""

    BAD = "bad"
    GOOD = "good"
    UNKNOWN = "unknown"


class Build(NamedTuple):
    """The toolchain on which a fault was seen, as a row remembers it."""

    version: str
    digest: str
    is_release: bool

    @staticmethod
    def of(toolchain: "Toolchain") -> "Build":
        return Build(toolchain.version, toolchain.build, toolchain.is_release)


class Verb(StrEnum):
    MISCOMPILES = "miscompiles"
    CRASHES_ON = "crashes on"
    NEVER_FINISHES = "never finishes"


class Title(NamedTuple):
    """Such as `wasm32`, `miscompiles`, `lshr on <2 x i8>`. The title of a missed fold or held case is only `rest`."""

    subject: str
    verb: Verb | None
    rest: str

    def __str__(self) -> str:
        return f"{self.subject} {self.verb} {self.rest}" if self.verb else self.rest


class Factor(StrEnum):
    """Something that makes a fault matter more. The values are stored."""

    C_REPRODUCER = "c-reproducer"
    WRONG_VALUE = "wrong-value"
    CRASH_OR_HANG = "crash-or-hang"
    POISON = "poison"
    ORDINARY_TYPES = "ordinary-types"
    ORDINARY_CONSTANTS = "ordinary-constants"
    DEFAULT_PIPELINE = "default-pipeline"
    DEFAULT_CPU = "default-cpu"
    REGRESSION = "regression"


# A C reproducer is worth more than all else together, since it shows what the others only suggest.
_POINTS_AND_REASONS = {
    Factor.C_REPRODUCER: (100, "clang shows it on a C program"),
    Factor.WRONG_VALUE: (30, "the code gives a wrong value or traps"),
    Factor.CRASH_OR_HANG: (20, "the compiler crashes or hangs"),
    Factor.POISON: (10, "it adds only poison or undefined behaviour"),
    Factor.ORDINARY_TYPES: (25, "it shows on ordinary types"),
    Factor.ORDINARY_CONSTANTS: (10, "it needs no poison or undef constant"),
    Factor.DEFAULT_PIPELINE: (15, "it shows in the default pipeline"),
    Factor.DEFAULT_CPU: (5, "it needs no CPU flags"),
    Factor.REGRESSION: (10, "it is a regression"),
}


class Impact(NamedTuple):
    factors: frozenset[Factor] = frozenset()

    @property
    def score(self) -> int:
        return sum(_POINTS_AND_REASONS[factor][0] for factor in self.factors)

    @property
    def reasons(self) -> list[str]:
        return [_POINTS_AND_REASONS[factor][1] for factor in Factor if factor in self.factors]

    def with_factor(self, factor: Factor, *, holds: bool = True) -> "Impact":
        return Impact(self.factors | {factor} if holds else self.factors - {factor})

    def as_json(self) -> dict[str, Any]:
        return {"score": self.score, "reasons": self.reasons, "factors": sorted(self.factors)}


NO_IMPACT = Impact()


@dataclass
class Finding:
    """docs/database.md says what each column holds."""

    key: str
    kind: Kind
    culprit: Culprit
    target: str
    flags: str
    llvm: str
    toolchain: str
    pattern: str
    oracle: Oracle
    title: str
    ir: str
    command: str
    size: int = 0
    input: str | None = None
    expect: str | None = None
    got: str | None = None
    detail: str = ""
    symptom: Symptom = NO_SYMPTOM
    blamed: str = ""
    output: str = ""
    witness: str = ""
    older: str = ""
    inject: str = ""
    assertions: bool = False
    needs_undef: bool = False
    not_in_baseline: str = ""
    upstream: str = ""
    known_as: str = ""
    original: str = ""
    lanes: list[int] = field(default_factory=list)
    evidence: dict[str, str] = field(default_factory=dict)
    also_on: list[str] = field(default_factory=list)
    seen_on: list[str] = field(default_factory=list)
    bisection: dict[str, Any] | None = None
    suspects: list[str] = field(default_factory=list)
    impact: Impact = NO_IMPACT
    build: str = ""
    builds: list[str] = field(default_factory=list)
    origin: dict[str, Any] | None = None
    id: int = 0
    status: Status = Status.NEW
    hits: int = 1
    link: str = ""
    note: str = ""
    duplicate_of: int | None = None
    run: int | None = None
    first_seen: str = ""
    last_seen: str = ""
    # What `detail` says after the counterexample. It is no column: the store fills it in when it reads a row.
    remarks: tuple[str, ...] = ()

    def as_row(self) -> dict[str, Any]:
        row = {name: getattr(self, name) for name in COLUMNS}
        return row | {"symptom": str(self.symptom), "impact": self.impact.as_json()}

    def as_json(self) -> dict[str, Any]:
        row = self.as_row()
        del row["key"]
        return row | {"releases": self.releases}

    @property
    def is_breakdown(self) -> bool:
        return self.kind in BREAKDOWNS

    @property
    def is_held_back(self) -> bool:
        """Whether LLVM's constant folder contradicts it, so that the mistake may be ours."""
        return self.kind is Kind.UNKNOWN

    @property
    def has_reprinted_output(self) -> bool:
        """Whether `output` is our print of what `opt` made, as in the rows of formats 1 and 2."""
        is_ir = self.target == "opt" and self.culprit is Culprit.LLVM and not self.is_breakdown
        return is_ir and not self.build

    @property
    def releases(self) -> str:
        """Such as `since 14` or `17-18, 21-`. Empty until it is bisected."""
        return spans(self.bisection) if self.bisection else ""


COLUMNS = tuple(each.name for each in fields(Finding) if each.name != "remarks")


def is_regression(bisection: dict[str, Any]) -> bool:
    """Whether a release without the fault came before one with it."""
    bad, good = bisection[Presence.BAD], bisection[Presence.GOOD]
    return bool(bad and good and min(good) < max(bad))


def spans(bisection: dict[str, Any]) -> str:
    """A span is open only if it reaches the last release that was tried, and `since` needs a good one before it."""
    bad, good = sorted(bisection[Presence.BAD]), bisection[Presence.GOOD]
    if not bad:
        return "none"
    runs: list[list[int]] = []
    for release in bad:
        if runs and runs[-1][1] == release - 1:
            runs[-1][1] = release
        else:
            runs.append([release, release])
    last_tried = max((*bad, *good, *bisection[Presence.UNKNOWN]))
    if len(runs) == 1 and bad[-1] == last_tried and bad[0] - 1 in good:
        return f"since {bad[0]}"
    return ", ".join(_span(low, high, last_tried) for low, high in runs)


def _span(low: int, high: int, last_tried: int) -> str:
    if high == last_tried:
        return f"{low}-"
    return f"{low}-{high}" if high > low else str(low)


def version_key(version: str) -> tuple[int, ...]:
    """The numbers of a version such as `23.0.0git` or `22.1.0-rc1`, for sorting."""
    parts = version.partition("-")[0].split(".")
    return tuple(int("".join(filter(str.isdigit, part)) or 0) for part in parts)
