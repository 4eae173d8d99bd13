"""Score triage against causes that are known: the labelled rows of LLVM 22, and faults planted in LLVM 19.

Usage, where the databases stay in FOLDER:

    labelled FOLDER         triage each labelled case in turn, into an empty database
    ranking FOLDER          list the labelled rows as they open, and after a run has followed them up
    planted FOLDER MUTANTS  hunt ten mutants of different functions, one after another on one database
    audit FOLDER DATABASE   vary each miscompile of `opt` in a database, and triage a sample of its repeats in full
"""

import json
import random
import shutil
import statistics
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import campaign_for_cpu, command, faults, print_table
from fuzz.generate.mutators.variants import Case, in_turn
from oracles.cpu_time import cpu_seconds
from oracles.failure import Failure
from oracles.llvm.releases import toolchain
from oracles.registry import examine
from oracles.setup import CONCRETE
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.ir.control_flow import has_loop
from reference.refinement.judgement import Kind
from reference.syntax.parser import parse_module
from tests.labelled import labels, two_hours
from triage.case import function_of, input_of
from triage.commands.entry import collect_garbage_rarely
from triage.finding import Build, Finding
from triage.group.known import Known
from triage.group.repeats import recognise
from triage.investigate import investigate
from triage.reproduce import setup_of
from triage.store import findings, known, listing
from triage.store.database import opened, transaction

PLANTED, SECONDS_A_MUTANT = 10, 20
# The variants of each row that the audit tries, and the repeats of each that it triages.
VARIANTS, SAMPLES = 60, 3


class Sorted(NamedTuple):
    labelled: int
    row: str
    is_new: bool
    seconds: float


def triaged(cases: list[Finding], path: Path) -> list[Sorted]:
    collect_garbage_rarely()
    llvm, results = toolchain("22"), []
    with opened(path, create=True) as database:
        for case in cases:
            failure = Failure(setup_of(case, llvm), function_of(case), Verdict(case.kind), stored_input=input_of(case))
            rows, start = known.known(database, ()), cpu_seconds()
            outcome = investigate(failure, rows)
            with transaction(database):
                number, new = known.record(database, outcome, Build.of(llvm))
            row = f"{path.stem} {number}" if number else ""
            results.append(Sorted(case.id, row, new is not None, cpu_seconds() - start))
            about = new.title if new else outcome.reason
            print(f"{case.id} {row} {results[-1].seconds:.1f} {about}", file=sys.stderr)
    return results


def labelled(folder: Path) -> None:
    known_labels = {number: label for number, label in labels().items() if label.verdict != "F"}
    with opened(two_hours(folder / "labelled.db")) as database:
        cases = [findings.get(database, number) for number in known_labels]
    parts = {"opt": [x for x in cases if x.target == "opt"], "llc": [x for x in cases if x.target != "opt"]}
    with ProcessPoolExecutor(2) as workers:
        results = [
            x for part in workers.map(triaged, parts.values(), [folder / f"{x}.db" for x in parts]) for x in part
        ]
    rows, causes = defaultdict(set), defaultdict(lambda: defaultdict(list))
    for each in (each for each in results if each.row):
        rows[each.row].add(known_labels[each.labelled].cause)
        causes[known_labels[each.labelled].cause][each.row].append(each.labelled)
    print(f"{len(rows)} rows for {len(causes)} causes: {len(rows) / len(causes):.2f}")
    print("Causes in one row:", [sorted(each) for each in rows.values() if len(each) > 1] or "none")
    print("Split:", [list(each.values()) for each in causes.values() if len(each) > 1])
    print("No row:", [each.labelled for each in results if not each.row])
    for tool in parts:
        seconds = [each.seconds for each in results if each.is_new and each.row.startswith(tool)]
        print(
            f"{tool}: median {statistics.median(seconds):.2f} and mean {statistics.mean(seconds):.2f} CPU-seconds a row"
        )


def ranking(folder: Path) -> None:
    path, known_labels = two_hours(folder / "ranked.db"), labels()

    def score(when: str) -> tuple[object, ...]:
        order = [each["id"] for each in json.loads(command("triage", "list", "--json", "--db", path))]
        welcome = sum(known_labels[number].verdict == "R" for number in order[:60])
        return when, welcome, order.index(41) + 1, order.index(128) + 1

    opened_only = score("as it opens")
    command("fuzz", "run", "--cases", 0, "--llvm", 22, "--db", path)
    print_table(("", "class R of the first 60", "place of row 41", "of row 128"), (opened_only, score("followed up")))


def planted(folder: Path, file: Path) -> None:
    """Each hunt goes on after its first row, so that a second row for the same mutant would show."""
    from benchmarks.mutants import Mutant, copy_of_llvm, hunting_options, mutated

    mutants = {each[0]: Mutant(*each) for each in json.loads(file.read_text())}
    path, table, seen = folder / "planted.db", [], 0
    for mutant in mutants.values():
        with copy_of_llvm() as llvm, mutated(llvm, mutant):
            summary = campaign_for_cpu(path, SECONDS_A_MUTANT, *hunting_options(llvm, mutant))
        rows = [each for each in faults(path) if each["not_in_baseline"]][seen:]
        seen += len(rows)
        if summary["gate"]["new_faults"]:
            table.append(
                (mutant.function, summary["gate"]["new_faults"], len(rows), "; ".join(x["title"] for x in rows))
            )
        if len(table) == PLANTED:
            break
    print_table(("mutant", "sightings", "rows", "titles"), table)


def audit(folder: Path, path: Path) -> None:
    """Near forms of a fault are the likeliest to be taken for it when they have another cause."""
    with opened(Path(shutil.copy(path, folder))) as database:
        rows = listing.select(database, listing.Query((Kind.MISCOMPILE,), ("opt",), order="id"))
        everything = known.known(database, ())
    repeats: defaultdict[Known, list[Failure]] = defaultdict(list)
    seconds = 0.0
    for row in (each for each in rows if not has_loop(function_of(each))):
        setup, seed = setup_of(row, toolchain(row.toolchain)), Case("", parse_module(row.original).functions["f"])
        near = [each.function for round_ in (1, 2) for each in in_turn(seed, round_, Tool.OPT, setup.toolchain.dialect)]
        near = random.Random(row.id).sample(near, min(len(near), VARIANTS))
        verdicts = zip(near, examine(setup, near, CONCRETE), strict=True)
        failures = [Failure(setup, function, verdict) for function, verdict in verdicts if verdict.is_fault]
        start = cpu_seconds()
        found = recognise(failures, everything, not_in_baseline=False)
        seconds += cpu_seconds() - start
        for failure, same in zip(failures, found, strict=True):
            if same:
                repeats[same].append(failure)
    total = sum(map(len, repeats.values()))
    print(f"{total} repeats, at {seconds / total:.3f} CPU-seconds each")
    samples = [(row, x) for row, own in repeats.items() for x in random.Random(0).sample(own, min(len(own), SAMPLES))]
    causes = [(row, investigate(failure).finding) for row, failure in samples]
    others = [(row.id, row.cause, new.cause, new.title) for row, new in causes if new and new.cause != row.cause]
    print(f"Of {len(samples)} that were triaged in full, {len(others)} have another key:\n")
    print_table(
        ("row", "its cause", "the repeat's", "the repeat"), ([str(x).replace("|", "/") for x in y] for y in others)
    )


if __name__ == "__main__":
    verb, folder, *more = sys.argv[1:]
    Path(folder).mkdir()
    {"labelled": labelled, "ranking": ranking, "planted": planted, "audit": audit}[verb](Path(folder), *map(Path, more))
