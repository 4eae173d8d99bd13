"""What does `fuzz review` find, and does it list anything else? Reviews run two at a time, each with one worker.

Usage: PART and its arguments.
    mutants FILE SEED [TESTS]  each mutant of `benchmarks.mutants draw` as a patch that names its function
    stock FILE SEED [TESTS]    the same patches, with stock 19 against itself
    faults FOLDER SEED         real faults, each with the release before it as the baseline and no seeds
    tests PATCH CHECKOUT SEED  the missing tests of a patch to LLVM 19, each run by lit on the build and on its mutant
The first two take their seeds from `fuzz seeds add`, or from the checkout TESTS.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import corpus
from benchmarks.common import BIN, command, print_table
from benchmarks.mutants import IMAGE, STOCK, Mutant, copy_of_llvm, mutated

CPU_MINUTES = 1
LIT_CONFIG = """import lit.formats
config.name, config.suffixes, config.test_format = "review", [".ll"], lit.formats.ShTest()
config.environment["PATH"] = {path!r}
config.substitutions.append(("FileCheck", "filecheck"))
"""


def patch_text(file: str, function: str, test: str = "") -> str:
    """It adds one line to the function, and the test as a new file."""
    text = f"--- a/llvm/lib/{file}\n+++ b/llvm/lib/{file}\n"
    text += f"@@ -1,0 +2 @@ Value *{function}(Value *V) {{\n+  V = changed(V);\n"
    lines = test.splitlines()
    added = f"--- /dev/null\n+++ b/llvm/test/Transforms/new.ll\n@@ -0,0 +1,{len(lines)} @@\n"
    return text + (added + "".join(f"+{line}\n" for line in lines) if test else "")


def review(patch: str, *options: object) -> tuple[int, Any]:
    words = [BIN / "fuzz", "review", "--patch", "-", "--cpu-minutes", CPU_MINUTES, "--jobs", 1, "--json", *options]
    done = subprocess.run(list(map(str, words)), input=patch, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(done.stderr)
    return done.returncode, json.loads(done.stdout)


def fails(finding: Any, llvm: object) -> bool:
    """Whether `fuzz check` sees the finding's case fail on this toolchain."""
    words = [BIN / "fuzz", "check", "-", "--llvm", llvm, f"--flags={finding['flags']}", "--json"]
    done = subprocess.run(list(map(str, words)), input=finding["ir"], capture_output=True, text=True)
    return any(each["verdict"] in ("miscompile", "crash", "hang") for each in json.loads(done.stdout))


def row(name: str, status: int, found: Any, baseline: object) -> tuple[object, ...]:
    kinds = Counter(finding["kind"] for finding in found["caused"])
    old = sum(fails(finding, baseline) for finding in found["caused"])
    mutants = "{tried}, {wrong}".format(**found["mutants"])
    caused = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
    return name, status, caused, old, found["differing"], mutants, "; ".join(found["not_tested"])


def of_mutant(is_stock: bool, options: list[object], mutant: Mutant) -> tuple[object, ...]:
    file = IMAGE.file(int(IMAGE.functions_at(mutant.offset - IMAGE.offset_of(0))))
    patch = patch_text(f"Transforms/InstCombine/{file}", mutant.function)
    if is_stock:
        return row(mutant.function, *review(patch, "--llvm", 19, "--baseline", 19, *options), 19)
    with copy_of_llvm() as llvm, mutated(llvm, mutant):
        status, found = review(patch, "--llvm", llvm, "--baseline", 19, *options)
        return row(f"{mutant.function} {mutant.offset:#x}", status, found, 19)


def of_fault(seed: str, test: Path) -> tuple[object, ...]:
    """Read the cases that it prints, to see whether one is the fault of the corpus file with the test's name."""
    header = corpus.headers(test)
    patch, release = patch_text(header["file"], header["function"], test.read_text()), int(header["llvm"])
    with tempfile.TemporaryDirectory() as empty:
        status, found = review(patch, "--llvm", release, "--baseline", release - 1, "--corpus", empty, "--seed", seed)
    print(*(f"{test.stem}: {each['title']}\n{each['ir']}" for each in found["caused"]), sep="\n", file=sys.stderr)
    return row(test.stem, status, found, release - 1)


def passes_lit(test: str, llvm: Path) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test.ll").write_text(test)
        Path(folder, "lit.cfg.py").write_text(LIT_CONFIG.format(path=f"{llvm / 'bin'}:{BIN}"))
        return subprocess.run([BIN / "lit", folder], capture_output=True).returncode == 0


def missing_tests(patch: str, checkout: str, seed: str) -> None:
    with tempfile.TemporaryDirectory() as folder, copy_of_llvm() as llvm:
        options = ("--llvm", 19, "--baseline", 19, "--checkout", checkout, "--seed", seed)
        out = Path(folder, "tests.ll")
        found = json.loads(command("fuzz", "review", "--patch", patch, *options, "--tests-out", out, "--json"))
        rows = []
        for test in found["missing_tests"]:
            failing = 0
            for mutant in test["mutants"]:
                with mutated(llvm, Mutant("", mutant["offset"], mutant["code"])):
                    failing += not passes_lit(test["ir"], llvm)
            rows.append((test["name"], passes_lit(test["ir"], llvm), f"{failing} of {len(test['mutants'])}"))
        print_table(("test", "passes on the build", "fails on its mutants"), rows)
        print(
            f"\nThe file passes: {passes_lit(out.read_text(), Path(STOCK.program).parent.parent)}. {found['mutants']}"
        )


def table(work: Callable[[Any], tuple[object, ...]], items: Iterable[Any]) -> None:
    headings = (
        "patch",
        "exit",
        "caused",
        "of those in the baseline",
        "differing",
        "mutants tried, wrong",
        "not tested",
    )
    with ThreadPoolExecutor(2) as threads:
        print_table(headings, threads.map(work, items))


if __name__ == "__main__":
    part, file, *more = sys.argv[1:]
    if part == "tests":
        missing_tests(file, *more)
    elif part == "faults":
        table(partial(of_fault, *more), sorted(Path(file).glob("*.ll")))
    else:
        chosen: list[object] = ["--seed", more[0], *(["--checkout", more[1]] if more[1:] else [])]
        table(partial(of_mutant, part == "stock", chosen), (Mutant(*x) for x in json.loads(Path(file).read_text())))
