"""Run `fuzz run` from an empty corpus for some minutes of CPU, and list its faults.

Usage: DATABASE MINUTES [OPTION...]. The limit is on CPU, so that other work on the machine does not change it.
"""

import sys
from pathlib import Path

from benchmarks.common import campaign_for_cpu, faults, print_table

if __name__ == "__main__":
    database, minutes, *options = sys.argv[1:]
    summary = campaign_for_cpu(Path(database), 60 * float(minutes), *options)
    columns = ("id", "pattern", "needs_undef", "hits", "title")
    print_table(columns, ([each[name] for name in columns] for each in faults(Path(database))))
    print(
        *(f"{key}: {summary.get(key)}" for key in ("cases", "cpu_seconds", "cpu_by_stage", "blocks", "audit")), sep="\n"
    )
