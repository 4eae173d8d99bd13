"""Campaigns with and without feedback, side by side with a worker each. The argument is the minutes for each seed."""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.common import campaign, faults, print_table

SEEDS = (1, 2, 3)


def measured(database: Path, seed: int, *options: str) -> tuple[object, ...]:
    summary = campaign(database, "--llvm", 22, "--minutes", sys.argv[1], "--jobs", 1, "--seed", seed, *options)
    return len(faults(database)), f"{summary['cases']:,}"


def row(seed: int) -> tuple[object, ...]:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        steered = pool.submit(measured, Path(folder, "steered.db"), seed)
        plain = pool.submit(measured, Path(folder, "plain.db"), seed, "--no-feedback")
        return seed, *steered.result(), *plain.result()


if __name__ == "__main__":
    print_table(("seed", "fault rows", "cases", "fault rows without", "cases without"), map(row, SEEDS))
