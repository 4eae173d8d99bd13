"""`fuzz generate`."""

import tempfile
from itertools import count
from pathlib import Path
from typing import Annotated

from fuzz.commands.options import Corpus, Llvms, Patterns, Seed, chosen_patterns, chosen_seed, toolchains_for
from triage.commands.options import fail, option, user_errors


def generate(
    cases: Annotated[int, option("How many.", min=0)],
    seed: Seed = None,
    pattern: Patterns = None,
    llvm: Llvms = None,
    corpus: Corpus = None,
) -> None:
    """Print the cases that `run --no-feedback` would try, as one module."""
    from fuzz.campaign.numbered import numbered_job
    from fuzz.campaign.request import Request
    from fuzz.campaign.routes import Routes
    from fuzz.commands.corpus import libraries_for
    from fuzz.generate import calls
    from oracles.compiler.batch import numbered
    from reference.ir.function import Function
    from reference.syntax.printer import print_module

    functions: list[Function] = []
    with user_errors(), tempfile.TemporaryDirectory(prefix="foldfuzz-seeds-") as scratch:
        patterns, toolchains = chosen_patterns(pattern), toolchains_for(llvm)
        if calls.PATTERN in patterns:
            fail(f"the cases of --pattern {calls.PATTERN} depend on the back end, so only `fuzz run` makes them")
        libraries = libraries_for(corpus, toolchains, None, Path(scratch))
        request = Request(toolchains, (), patterns, chosen_seed(seed), libraries=libraries)
        jobs = (numbered_job(request, Routes(request), number, cases - len(functions)) for number in count())
        while len(functions) < cases:
            functions += (case.function for case in next(jobs).cases())
    print(f"; seed {request.seed}")
    print(print_module(numbered(functions), request.dialect), end="")
