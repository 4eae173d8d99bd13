"""Which known faults of `opt` in LLVM 19 does a campaign find from that release's own tests?

Usage: DATABASE CPU_MINUTES TESTS. A row stands for a known fault if its `known_as` names that fault's file. The files
themselves are no seeds here. Those whose fault needs `undef` are left out.
"""

import sys
from pathlib import Path

import corpus
from benchmarks.common import campaign, faults, print_table
from reference.syntax.parser import parse_module
from triage.reduce.weight import has_undef


def known_faults() -> list[Path]:
    def is_wanted(path: Path) -> bool:
        header = corpus.headers(path)
        is_bad = header["target"] == "opt" and "19" in header["bad"].split()
        return is_bad and not has_undef(parse_module(path.read_text(encoding="utf-8")).functions["f"])

    return list(filter(is_wanted, corpus.files("known-bugs")))


if __name__ == "__main__":
    database, minutes, tests = Path(sys.argv[1]), *sys.argv[2:]
    campaign(database, "--llvm", 19, "--target", "opt", "--cpu-minutes", minutes, "--seed", 19, corpus=tests)
    rows = {each["known_as"]: each for each in reversed(faults(database))}
    found = {path.stem: rows.get(f"known-bugs/{path.name}") for path in known_faults()}
    print_table(
        ("known fault", "found as"), ((name, f"{x['id']}: {x['title']}" if x else "") for name, x in found.items())
    )
    print(f"\n{sum(map(bool, found.values()))} of {len(found)}")
