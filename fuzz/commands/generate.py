"""`fuzz generate`."""

from typing import Annotated

from fuzz.commands.options import Corpus, Llvms, Patterns, Seed, plan_from
from triage.commands.options import option, user_errors


def generate(
    cases: Annotated[int, option("How many.", min=0)],
    seed: Seed = None,
    pattern: Patterns = None,
    llvm: Llvms = None,
    corpus: Corpus = None,
) -> None:
    """Print the cases that `run --no-feedback` would try, as one module."""
    from fuzz.generate.cases import generate as cases_of
    from oracles.compiler.batch import numbered
    from reference.syntax.printer import print_module

    with user_errors():
        plan = plan_from(llvm, pattern, corpus, seed, targets=(), cases=cases)
    print(f"; seed {plan.seed}")
    functions = [case.function for recipe in plan.recipes() for case in cases_of(recipe)]
    print(print_module(numbered(functions), plan.dialect), end="")
