"""For how many known miscompiles of `opt` one edit of LLVM's output is proved to mend it.

Give it a folder of reproducers, or none for the corpus's known bugs. Each goes through its newest bad release, and is
reduced as a finding would be. A file that cannot be judged counts as one without a repair.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import corpus
from benchmarks.common import command, print_table
from reference.refinement.judgement import Kind
from triage.explain.repairs import Repair
from triage.output.explanation import repair_of
from triage.store import listing
from triage.store.database import opened


def is_miscompile_of_opt(path: Path) -> bool:
    header = corpus.headers(path)
    return header["target"] == "opt" and header["kind"] == Kind.MISCOMPILE


def repair_for(path: Path) -> Repair | str:
    header = corpus.headers(path)
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "findings.db")
        options = ("--llvm", header["bad"].split()[-1], "--target", "opt", f"--flags={header['flags']}")
        command("fuzz", "check", path, *options, "--db", database)
        with opened(database, create=True) as stored:
            found = listing.select(stored, listing.Query((Kind.MISCOMPILE,), everything=True))
    if not found:
        return "not seen as a miscompile"
    return repair_of(found[0]) or "no repair"


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).glob("*.ll")) if sys.argv[1:] else corpus.files("known-bugs")
    paths = list(filter(is_miscompile_of_opt, paths))
    results = {path.stem: repair_for(path) for path in paths}
    repairs = {name: each for name, each in results.items() if isinstance(each, Repair)}
    rows = ((name, repairs[name].edit.advice if name in repairs else each) for name, each in results.items())
    print_table(("known fault", "repair"), rows)
    changes = Counter(each.edit.change for each in repairs.values())
    print(f"\n{len(repairs)} of {len(paths)}: {', '.join(f'{count} {name}' for name, count in changes.most_common())}")
    print(f"{sum(bool(each.bounds) for each in repairs.values())} of the proofs have bounds")
