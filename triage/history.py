"""Which releases have a finding's fault, as far as that is known."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from oracles.llvm.versions import LATEST, RELEASES, major_of

# A fault is a recent regression if one of this many releases before its own lacks it.
_RECENT_RELEASES = 3

# An attempt to reproduce a finding as JSON, with the `name` and the major `release` of its toolchain.
Tried = dict[str, Any]


class Presence(StrEnum):
    """Whether a toolchain has a finding's fault. Where builds of one release differ, the first of these counts."""

    BAD = "bad"
    GOOD = "good"
    UNKNOWN = "unknown"


class History(NamedTuple):
    """`by_release` leaves out the releases that were not tried."""

    by_release: dict[int, Presence]

    @staticmethod
    def of(seen_on: Iterable[str], others: Mapping[str, Presence], bisection: dict[str, Any] | None) -> "History":
        """From the versions that a fault was seen on, those that triage tried, and those that the user did."""
        sightings = [(major_of(version), Presence.BAD) for version in seen_on]
        sightings += ((major_of(version), Presence(presence)) for version, presence in others.items())
        if bisection:
            sightings += ((release, presence) for presence in Presence for release in bisection[presence])
        gravest_last = sorted(sightings, key=lambda sighting: -list(Presence).index(sighting[1]))
        return History(dict(gravest_last))

    def releases(self, presence: Presence) -> list[int]:
        return sorted(release for release, found in self.by_release.items() if found is presence)

    @property
    def untried(self) -> list[int]:
        return [release for release in RELEASES if release not in self.by_release]

    def came_in(self, release: int) -> bool:
        """Whether it is right in the release before, and wrong in this one."""
        return self.by_release.get(release) is Presence.BAD and self.by_release.get(release - 1) is Presence.GOOD

    def may_have_come_in(self, release: int) -> bool:
        """Whether it takes a verdict on that release, or on the one before, to tell."""
        is_older = self.by_release.get(release - 1) is Presence.BAD
        return not (is_older or self.by_release.get(release) is Presence.GOOD or self.came_in(release))

    @property
    def since(self) -> int | None:
        """The last release in which it came in."""
        return max(filter(self.came_in, self.by_release), default=None)

    def is_recent_regression(self, own: int) -> bool:
        return any(own - _RECENT_RELEASES <= release < own for release in self.releases(Presence.GOOD))

    @property
    def text(self) -> str:
        """Such as `since 14`, `17-18, 21-` or `22- (10-20 unknown)`. A release that it does not name is good.

        The exception is `since`, which says nothing of the releases before the good one that it implies.
        """
        bad, since = self.releases(Presence.BAD), self.since
        if since and bad == list(range(since, max(bad[-1], LATEST) + 1)):
            return f"since {since}"
        newest = max(LATEST, *self.by_release)
        text = ", ".join(f"{run[0]}-" if run[-1] == newest else _span(run) for run in runs_of(bad))
        unknown = sorted((*self.untried, *self.releases(Presence.UNKNOWN)))
        return f"{text} ({', '.join(map(_span, runs_of(unknown)))} unknown)" if unknown else text


def runs_of(numbers: Sequence[int]) -> list[list[int]]:
    """The numbers in order, cut wherever one is missing."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs


def _span(run: list[int]) -> str:
    return f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0])


def bisection_of(builds: list[Tried], earlier: dict[str, Any] | None = None) -> dict[str, Any]:
    """A release is bad if any build of it is. What was found `earlier` stays for builds that were not tried again."""
    earlier_builds = earlier["builds"] if earlier else []
    latest = {build["name"]: build for build in (*earlier_builds, *builds)}
    bisection: dict[str, Any] = {}
    placed: set[int] = set()
    for presence in Presence:
        found = {build["release"] for build in latest.values() if build["outcome"] == presence}
        bisection[presence] = sorted(found - placed)
        placed |= found
    return bisection | {"builds": list(latest.values())}
