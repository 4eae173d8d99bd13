"""Two CPU-minutes on each release, two at a time with a worker each. The databases stay in the folder given."""

import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.common import campaign_for_cpu, faults, print_table
from oracles.llvm.versions import RELEASES


def row(release: int) -> tuple[object, ...]:
    database = Path(sys.argv[1], f"release-{release}.db")
    summary = campaign_for_cpu(database, 120, "--llvm", release, "--jobs", 1, "--seed", release)
    verdicts = sum(map(Counter[str], summary["verdicts"].values()), Counter[str]())
    shares = (f"{verdicts[kind] / verdicts.total():.2%}" for kind in ("unsupported", "unknown"))
    return summary["llvm"][0], f"{summary['cases']:,}", *shares, len(faults(database)), summary["errors"]


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(exist_ok=True)
    with ThreadPoolExecutor(2) as pool:
        print_table(("LLVM", "cases", "unsupported", "unknown", "fault rows", "our errors"), pool.map(row, RELEASES))
