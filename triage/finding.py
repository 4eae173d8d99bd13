"""A finding, as it is stored and shown."""

from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, NamedTuple

from oracles.oracle import Oracle
from oracles.symptom import BREAKDOWNS, NO_SYMPTOM, Symptom
from reference.refinement.judgement import Kind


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
    original: str = ""
    lanes: list[int] = field(default_factory=list)
    evidence: dict[str, str] = field(default_factory=dict)
    also_on: list[str] = field(default_factory=list)
    seen_on: list[str] = field(default_factory=list)
    bisection: dict[str, Any] | None = None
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
        return {name: getattr(self, name) for name in COLUMNS} | {"symptom": str(self.symptom)}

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
    def releases(self) -> str:
        """Such as `since 14` or `17-18, 21-`. Empty until it is bisected."""
        return spans(self.bisection) if self.bisection else ""


COLUMNS = tuple(each.name for each in fields(Finding) if each.name != "remarks")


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
