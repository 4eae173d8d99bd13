"""A finding, as it is stored and shown."""

from dataclasses import asdict, dataclass, field
from typing import Any

KINDS = ("miscompile", "crash", "hang", "missed-fold")
STATUSES = ("new", "reported", "fixed", "duplicate", "wontfix")


@dataclass
class Finding:
    """docs/database.md says what each field holds."""

    key: str
    kind: str
    culprit: str
    target: str
    flags: str
    llvm: str
    toolchain: str
    pattern: str
    oracle: str
    title: str
    ir: str
    command: str
    size: int = 0
    input: str | None = None
    expect: str | None = None
    got: str | None = None
    detail: str = ""
    symptom: str = ""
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
    status: str = "new"
    hits: int = 1
    link: str = ""
    note: str = ""
    duplicate_of: int | None = None
    run: int | None = None
    first_seen: str = ""
    last_seen: str = ""

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "key"} | {"releases": self.releases}

    @property
    def releases(self) -> str:
        """Such as `since 14` or `17-18, 21-`. Empty until it is bisected."""
        return spans(self.bisection) if self.bisection else ""


def spans(bisection: dict[str, Any]) -> str:
    """A span is open only if it reaches the last release that was tried, and `since` needs a good one before."""
    bad, good = sorted(bisection["bad"]), bisection["good"]
    runs: list[list[int]] = []
    for release in bad:
        if runs and runs[-1][1] == release - 1:
            runs[-1][1] = release
        else:
            runs.append([release, release])
    if not runs:
        return "none"
    last = max((*bad, *good, *bisection["unknown"]))
    if len(runs) == 1 and bad[-1] == last and bad[0] - 1 in good:
        return f"since {bad[0]}"
    return ", ".join(f"{low}-" if high == last else f"{low}-{high}" if high > low else str(low) for low, high in runs)


def version_key(version: str) -> tuple[int, ...]:
    return tuple(int("".join(filter(str.isdigit, part)) or 0) for part in version.partition("-")[0].split("."))
