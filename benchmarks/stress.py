"""What `llvm-stress` finds in the CPU seconds given. It has no oracle, so only crashes and hangs count."""

import sys
from collections import Counter
from itertools import count
from pathlib import Path

from benchmarks.common import print_table
from oracles.cpu_time import cpu_seconds
from oracles.llvm import process
from oracles.llvm.crash import read_crash
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup
from oracles.targets.table import TARGETS

if __name__ == "__main__":
    llvm, seen = toolchain("22"), Counter[tuple[str, str, str]]()
    for seed in count():
        if cpu_seconds() > float(sys.argv[1]):
            break
        module = process.run([str(Path(llvm.opt).with_name("llvm-stress")), f"-seed={seed}", "-size=100"]).output
        for name, target in TARGETS.items():
            finished = process.run([*correctness_setup(llvm, name).command, "-o", "/dev/null"], module, 2)
            if not finished.ok and (verdict := read_crash(name, finished, target.flags)).is_fault:
                seen[name, verdict.pass_name, str(verdict.symptom)] += 1
    print_table(("target", "pass", "symptom", "hits"), ((*key, hits) for key, hits in sorted(seen.items())))
    print(f"\n{len(seen)} distinct in {seed:,} modules")
