"""Toolchains whose `opt` spoils one part of each vector loop. How much CPU does a campaign need to store that fault?

Usage: FOLDER [OPTION...]. The databases stay in the folder, and the options go to `fuzz run`.
"""

import sys
from pathlib import Path

from benchmarks.common import campaign_for_cpu, has_the_fault, print_table
from tests.support import spoiling_output, wrapper

CPU_LIMIT = 180
# These are rules of sed for the names that the loop vectorizer gives its values.
SPOILERS = {
    "remainder": (r"s/(%cmp\.n[0-9]* = icmp) eq /\1 uge /",),
    "alias check": (
        r"s/(%diff\.check[0-9]* = icmp) ult ([^,]*), .*/\1 eq \2, 0/",
        r"s/(%found\.conflict[0-9]* = and i1) [^,]*,/\1 false,/",
    ),
    "reduction start": (r"s/(%vec\.phi = phi <[^>]*> \[) %[^,]*(, %vector\.ph \])/\1 zeroinitializer\2/",),
    "mask": (r"s/(call void @llvm\.masked\.store.* x i1>) %[^,)]*\)/\1 splat (i1 true))/",),
    "stride": (r"s/(%strided\.vec[0-9]* = shufflevector .* <i32 0, i32) [2-8]([,>])/\1 1\2/",),
}


def seconds_to_find(part: str, folder: Path, seed: int, *options: str) -> str:
    name = part.replace(" ", "-")
    llvm, database = wrapper(folder / name, opt=spoiling_output(*SPOILERS[part])), folder / f"{name}.db"
    if database.exists():
        sys.exit(f"{database} is from an earlier run; give an empty folder")
    words = ("--llvm", llvm, "--baseline", 22, "--target", "opt", "--hours", 1, "--jobs", 1, "--seed", seed, *options)
    summary = campaign_for_cpu(database, CPU_LIMIT, *words, until=lambda: has_the_fault(database))
    return f"{summary['cpu_seconds']:.0f}" if has_the_fault(database) else f"over {CPU_LIMIT}"


if __name__ == "__main__":
    folder, options = Path(sys.argv[1]).absolute(), sys.argv[2:]
    folder.mkdir(parents=True, exist_ok=True)
    rows = ((part, seconds_to_find(part, folder, seed, *options)) for seed, part in enumerate(SPOILERS, 1))
    print_table(("spoiled part", "CPU seconds"), rows)
