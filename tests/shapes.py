"""The headers that tie a finding to a corpus file. `python -m tests.shapes [FILE...]` writes them anew.

Each comes from the file's newest bad release. A file with a report also gets the shape and the cause that triage
gives it.
"""

import re
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import corpus
from oracles.failure import Failure
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK, THOROUGH
from reference.syntax.parser import parse_input, parse_module
from triage.describe.row import finding_of
from triage.investigate import investigate
from triage.upstream import HEADERS


def faulty_files():
    return [path for path in corpus.files() if {"upstream", "bad"} <= corpus.headers(path).keys()]


def failure_of(path):
    """There is none for a file that fails only as a whole module."""
    header = corpus.headers(path)
    setup = correctness_setup(toolchain(header["bad"].split()[-1]), header["target"], tuple(header["flags"].split()))
    if not (function := parse_module(path.read_text(encoding="utf-8")).functions.get("f")):
        return None
    first = parse_input(header["input"], function) if header.get("input") else None
    verdict = examine_one(setup, function, QUICK._replace(first=first))
    if not verdict.is_fault:
        verdict = examine_one(setup, function, THOROUGH._replace(first=first))
    return Failure(setup, function, verdict) if verdict.is_fault else None


def shape_of(failure):
    return finding_of(failure, "").sized_shape


def write_headers(path):
    failure = failure_of(path)
    values = {"shape": shape_of(failure)} if failure else {}
    if failure and "#" in corpus.headers(path)["upstream"] and (reduced := investigate(failure).finding):
        if reduced.sized_shape != values["shape"]:
            values["reduced-shape"] = reduced.sized_shape
        if reduced.cure:
            values["cause"] = reduced.cause
    text = re.sub(rf"^; ({'|'.join(HEADERS)}): .*\n", "", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    lines = "".join(f"; {name}: {value}\n" for name, value in values.items())
    path.write_text(re.sub(r"^(?=; kind:)", lambda _: lines, text, count=1, flags=re.MULTILINE), encoding="utf-8")
    return f"{path.name}\n{lines or 'gives no verdict'}"


if __name__ == "__main__":
    with ProcessPoolExecutor() as workers:
        print(*workers.map(write_headers, list(map(Path, sys.argv[1:])) or faulty_files()), sep="\n")
