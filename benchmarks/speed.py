"""Speed, as ratios from one run. Name the parts to run, or none for all."""

import json
import multiprocessing
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.common import campaign, command, print_table, with_cpu
from benchmarks.pairs import write_pairs
from fuzz.campaign.job import Job, Variation
from fuzz.campaign.trial import Context
from fuzz.campaign.watchlist import Watchlist
from fuzz.generate.cases import Recipe, generate
from oracles.compiler.batch import numbered, run_batch
from oracles.cpu_time import cpu_seconds
from oracles.harness.program import OBJECT_FILE
from oracles.llvm import timeouts
from oracles.llvm.coverage.addresses import union
from oracles.llvm.coverage.components import files_of
from oracles.llvm.coverage.image import NO_BLOCKS, image_of
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup
from oracles.setup import QUICK
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module
from tests.support import dask_cluster, on_seeing, wrapper
from triage.commands.entry import collect_garbage_rarely
from triage.store.catalogue import Code, Seed

Rows = Iterator[tuple[str, str]]
DATA = Path("tests/data/refinement")
KEPT_BACK_SEEDS = (3231, 3232, 3233)
PLAIN = ("--llvm", 22, "--seed", 1, "--pattern", "random")


def llc_seconds(text: str) -> float:
    llc = [toolchain("22").llc, "-mtriple=aarch64", *OBJECT_FILE]
    return with_cpu(lambda: subprocess.run(llc, input=text.encode(), capture_output=True, check=True))[1]


def _verified(pairs: Path) -> tuple[dict[str, str], float]:
    """The verdict of each pair in the folder, and their cost over that of `llc` on the sources."""
    yardstick = min(llc_seconds((pairs / "sources.ll").read_text()) for _ in range(3))
    output, seconds = with_cpu(lambda: command("fuzz", "verify", pairs / "sources.ll", pairs / "targets.ll", "--json"))
    return {each["function"]: each["verdict"] for each in json.loads(output)}, seconds / yardstick


def verify(folder: Path) -> Rows:
    verdicts, ratio = _verified(DATA)
    expected = dict(line.split("\t")[:2] for line in (DATA / "verdicts.tsv").read_text().splitlines())
    same = len(verdicts.items() & expected.items())
    yield "`fuzz verify` on 600 pairs, over `llc` on their sources", f"{ratio:.1f}, with {same} verdicts as Alive2's"
    for seed in KEPT_BACK_SEEDS:
        write_pairs(folder / f"pairs-{seed}", seed)
        verdicts, ratio = _verified(folder / f"pairs-{seed}")
        unknown = list(verdicts.values()).count("unknown")
        yield f"The same on {len(verdicts)} pairs from seed {seed}", f"{ratio:.1f}, with {unknown} unknown"


def _module_of(job: Job) -> bytes:
    return print_module(numbered([case.function for case in job.cases()]), job.dialect).encode()


def bulk(_: Path) -> Rows:
    """The first two rounds of generated integer seeds, in the jobs that a campaign would make of them."""
    llvm = toolchain(command("fuzz", "llvm", "path", 19).strip())
    setup = correctness_setup(llvm, "opt")
    image = image_of(setup.program)
    watchlist = Watchlist(image.digest, files_of(image, setup.component), NO_BLOCKS, NO_BLOCKS)
    generated = (case.function for case in generate(Recipe(1, 0, 6000, llvm.dialect, ("idioms",), palette="small")))
    integer = (each for each in generated if all(type_.kind in ("int", "void") for type_ in each.types()))
    seeds = (Seed(code, "opt", setup.flags) for code in map(Code.of, integer) if code.is_straight)
    ours, bare, tried = 0.0, 0.0, 0
    collect_garbage_rarely()
    with timeouts.using(timeouts.BatchTimeouts()), multiprocessing.Pool(1) as elsewhere:
        for round_, count in [(1, 180), (2, 30)] * 10:
            job = Job("", ((setup,),), llvm.dialect, seeds=tuple(islice(seeds, count)), variation=Variation(round_))
            start = cpu_seconds()
            result = job._replace(context=Context(watchlists=((setup, watchlist),))).perform()
            ours, tried = ours + cpu_seconds() - start, tried + result.cases.total()
            reached = (seed.blocks for harvest in result.harvests for seed, _ in harvest.firsts)
            watchlist = watchlist._replace(seen=union([watchlist.seen, *reached]))
            # The machine's speed drifts, so the two take turns. Another process makes the text, to warm no cache.
            text = elsewhere.apply(_module_of, [job])
            bare += with_cpu(partial(subprocess.run, setup.text_command, input=text, capture_output=True, check=True))[
                1
            ]
    figure = f"{ours / bare:.1f} ({ours / tried * 1e6:.0f} µs a case, against {bare / tried * 1e6:.0f})"
    yield f"{tried:,} integer variants made, traced and judged, over bare `opt` on them", figure


def floor(folder: Path, cases: int = 20_000) -> Rows:
    functions = list(parse_module(command("fuzz", "generate", "--cases", cases, *PLAIN)).functions.values())
    setup = correctness_setup(toolchain("22"), "aarch64")
    chunks = (functions[start : start + 500] for start in range(0, cases, 500))
    pieces = (piece for chunk in chunks for piece in run_batch(setup, chunk, OBJECT_FILE, QUICK))
    compiling = [function for piece in pieces if isinstance(piece.result, bytes) for function in piece.functions]
    text = print_module(compiling, setup.toolchain.dialect)
    options = ("--cases", cases, "--no-feedback", "--target", "aarch64", "--jobs", 1)
    for number, (name, flags) in enumerate({"at -O2": ["--flags=-O2"], "with drawn flags": []}.items()):
        before = llc_seconds(text)
        summary, seconds = with_cpu(partial(campaign, folder / f"floor-{number}.db", *PLAIN, *options, *flags))
        bare, triage = (before + llc_seconds(text)) / 2, summary["cpu_by_stage"].get("triage", 0)
        figure = f"{(seconds - triage) / bare:.1f}; {seconds / bare:.1f}"
        yield f"{cases:,} cases on aarch64 {name}, over one `llc -O2` on them: without triage; with it", figure


def rate(database: Path, *options: object) -> float:
    summary = campaign(database, "--seed", 1, "--no-feedback", *options)
    return float(summary["cases"] / summary["seconds"])


def workers(folder: Path) -> Rows:
    """Each worker of the cluster has a cache of its own, which a first run fills with LLVM and clang."""
    options = ("--llvm", 22, "--pattern", "random", "--cases", 6000, "--target", "opt", "--target", "x86-64")
    one, two = (rate(folder / f"{jobs}.db", *options, "--jobs", jobs) for jobs in (1, 2))
    yield "Cases a second with two workers, over one", f"{two / one:.2f}"
    with dask_cluster(folder) as (address, start_worker):
        for number in range(2):
            start_worker(FOLDFUZZ_CACHE=str(folder / f"cache-{number}"))
        rate(folder / "first.db", *options, "--scheduler", address)
        remote = rate(folder / "dask.db", *options, "--scheduler", address)
    yield "Cases a second with two Dask workers, over one local worker", f"{remote / one:.2f}"
    for what, read in (("Findings", _titles), ("Blocks of the catalogue", _blocks)):
        local, cluster = (read(folder / f"{name}.db") for name in ("2", "dask"))
        yield f"{what} that local and Dask workers share", f"{len(local & cluster):,} of {len(local | cluster):,}"


def _titles(database: Path) -> set[object]:
    return {each["title"] for each in json.loads(command("triage", "list", "--all", "--json", "--db", database))}


def _blocks(path: Path) -> set[object]:
    with closing(sqlite3.connect(path)) as database:
        entries = database.execute("SELECT image, component, blocks FROM catalogue").fetchall()
    return {(image, name, block) for image, name, blocks in entries for block in np.frombuffer(blocks, "<u4").tolist()}


def coordinator(folder: Path) -> Rows:
    """It can feed as many workers as they use CPU seconds for each of its own. Starting is left out."""
    with dask_cluster(folder) as (address, start_worker):
        start_worker(), start_worker()
        options = ("--llvm", 22, "--seed", 1, "--scheduler", address)
        _, idle = with_cpu(lambda: campaign(folder / "idle.db", *options, "--cases", 0))
        summary, own = with_cpu(lambda: campaign(folder / "fed.db", *options, "--minutes", 1.5))
    fed = sum(summary["cpu_by_stage"].values()) / (own - idle)
    yield "CPU of a cluster's workers, over the coordinator's", f"{fed:.0f}"


def hangs(folder: Path) -> Rows:
    """Both toolchains are wrappers, so that only the hang differs."""
    text, cases = command("fuzz", "generate", "--cases", 4000, *PLAIN), 4000
    bodies = [line.strip() for line in text.splitlines() if " = mul " in line and "(" not in line]
    rare = [line for line in bodies if text.count(line) == 1][: cases // 1000]
    options = ("--cases", cases, "--pattern", "random", "--target", "opt", "--jobs", 1)
    triggers = {"never": "no such text", "sometimes": "|".join(rare)}
    healthy, hanging = (
        rate(folder / f"{name}.db", "--llvm", wrapper(folder / name, opt=on_seeing(trigger, "sleep 1000")), *options)
        for name, trigger in triggers.items()
    )
    yield "Cases a second when `opt` hangs on one in 1,000, over when it does not", f"{hanging / healthy:.2f}"


def starting(folder: Path) -> Rows:
    def seconds(*words: object) -> str:
        def once() -> float:
            start = time.monotonic()
            command(*words)
            return time.monotonic() - start

        return f"{statistics.median(once() for _ in range(5)):.2f}"

    path = folder / "many.db"
    command("fuzz", "check", "corpus/known-bugs/wasm-narrow-lshr.ll", "--llvm", 22, "--db", path)
    yield (
        "Seconds for `fuzz --help`; for `triage list`",
        f"{seconds('fuzz', '--help')}; {seconds('triage', 'list', '--db', path)}",
    )
    with closing(sqlite3.connect(path)) as database, database:
        columns = ", ".join(
            row[1] for row in database.execute("PRAGMA table_info(findings)") if row[1] not in ("id", "key")
        )
        copies = ((number,) for number in range(99_999))
        database.executemany(
            f"INSERT INTO findings (key, {columns}) SELECT ?, {columns} FROM findings WHERE id = 1", copies
        )
    yield "Seconds for `triage list` with 100,000 findings", seconds("triage", "list", "--db", path)


if __name__ == "__main__":
    parts = [verify, bulk, floor, workers, coordinator, hangs, starting]
    if named := sys.argv[1:]:
        parts = [part for part in parts if part.__name__ in named]
    with tempfile.TemporaryDirectory() as scratch:
        print_table(("measure", "figure"), (row for part in parts for row in part(Path(scratch))))
