"""Campaigns with and without feedback, side by side with a worker each, on every target.

The arguments are the minutes for each pair, and the folder in which the databases stay.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.common import campaign, faults, print_table

RELEASES = (17, 19, 22)


def measured(name: str, release: int, *options: str) -> tuple[object, ...]:
    database = Path(sys.argv[2], f"{name}-{release}.db")
    alike = ("--llvm", release, "--target", "all", "--minutes", sys.argv[1], "--jobs", 1, "--seed", release)
    summary = campaign(database, *alike, *options)
    return len(faults(database)), f"{summary['cases']:,}"


def row(release: int) -> tuple[object, ...]:
    with ThreadPoolExecutor(2) as pool:
        steered = pool.submit(measured, "steered", release)
        plain = pool.submit(measured, "plain", release, "--no-feedback")
        return release, *steered.result(), *plain.result()


if __name__ == "__main__":
    Path(sys.argv[2]).mkdir(exist_ok=True)
    print_table(("LLVM", "fault rows", "cases", "fault rows without", "cases without"), map(row, RELEASES))
