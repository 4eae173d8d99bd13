"""Put the functions of LLVM's CodeGen tests that we do not model to the differential oracle, and print each report.

The arguments are llvm/test and targets. Each file runs under the first of its RUN lines whose code can be run here.
"""

import argparse
from collections import Counter
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from fuzz.seeds.files import read_seeds
from fuzz.seeds.library import TEST_FOLDERS
from oracles.differential.judge import judge_all
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup


def verdicts_in(llvm: str, target: str, path: Path) -> list[tuple[str, str, str]]:
    """For each function its kind of verdict, the reason, and for a report the case."""
    tested = toolchain(llvm)
    file = read_seeds(str(path), path.read_text(errors="replace"), tested, as_module=False)
    if not file.unmodelled:
        return []
    setups = (correctness_setup(tested, *line[:2]) for line in file.judged_run_lines() if line.target == target)
    setup = next((each for each in setups if not each.refusal() and not each.output_obstacle()), None)
    if not setup:
        return []
    rows = []
    for name, judged in judge_all(setup, *file.unmodelled, thorough=False).items():
        failure, verdict = judged.failure, judged.verdict
        case = f"{path}:@{name} with {' '.join(failure.setup.flags)}\n{failure.text}{verdict.output}" if failure else ""
        rows.append((str(verdict.kind), verdict.detail, case))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path)
    parser.add_argument("targets", nargs="+")
    parser.add_argument("--llvm", default="19")
    options = parser.parse_args()
    for target in options.targets:
        kinds, reasons = Counter[str](), Counter[str]()
        paths = sorted((options.tests / TEST_FOLDERS[target]).rglob("*.ll"))
        with Pool() as pool:
            for rows in pool.imap_unordered(partial(verdicts_in, options.llvm, target), paths):
                kinds.update(kind for kind, _, _ in rows)
                reasons.update(reason[:90] for kind, reason, _ in rows if kind in ("unknown", "unsupported"))
                for _, reason, case in (row for row in rows if row[2]):
                    print(f"== {case}\n{reason}\n", flush=True)
        print(f"{target}, {len(paths)} files: {dict(kinds)}")
        print(*(f"{count:6} {reason}" for reason, count in reasons.most_common(12)), sep="\n", flush=True)


if __name__ == "__main__":
    main()
