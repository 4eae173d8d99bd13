"""Find the seeds that enter a focus, without parsing the others. That is about a tenth of the cost of trying them."""

import re
from collections.abc import Sequence

from fuzz.campaign.watchlist import Watchlist
from oracles.cpu_time import Stage, stage
from oracles.llvm.coverage.tracer import trace
from oracles.setup import Setup
from triage.store.catalogue import Seed

# Several times what a release build needs for a job's seeds.
_SECONDS = 5
_DECLARED = re.compile(r'^(?:declare [^@\n]*)?(@[-\w$.]+|@"[^"]*").*\n', re.MULTILINE)


def entering(setup: Setup, watchlist: Watchlist, seeds: Sequence[Seed]) -> Sequence[Seed]:
    """All of them if the tool does not take their text as it is stored. The seeds have one data layout."""
    if not watchlist.watch(setup):
        return seeds
    declared: dict[str, str] = {}
    definitions = []
    for number, seed in enumerate(seeds):
        start, end = seed.code.ir.index("define "), seed.code.ir.rindex("}\n") + 2
        definitions.append(seed.code.ir[start:end].replace("@f(", f"@f{number}(", 1))
        # Where two seeds disagree on a global, the first one's serves for both.
        for found in _DECLARED.finditer(seed.code.ir[:start] + seed.code.ir[end:]):
            declared.setdefault(found[1], found[0])
    layout = re.findall(r"^target .*\n", seeds[0].code.ir, re.MULTILINE)
    module, command = "".join([*layout, *declared.values(), *definitions]).encode(), (*setup.command, "-disable-output")
    with stage(Stage.OPT):
        traced = trace(
            setup.toolchain, command, module, len(seeds), watchlist.focus, every_function=True, seconds=_SECONDS
        )
    paths = traced.by_function
    return [seed for seed, path in zip(seeds, paths, strict=True) if len(path)] if paths else seeds
