"""`fuzz check`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from fuzz.commands.options import FILE_HELP, Llvms, Targets, split_flags, targets_for, toolchains_for
from reference.errors import InvalidIR
from triage.commands.options import ExitCode, JsonOption, exit_for, fail, option, user_errors
from triage.store.database import opened


def check(
    files: Annotated[list[Path], typer.Argument(help=FILE_HELP, show_default=False)],
    llvm: Llvms = None,
    target: Targets = None,
    flags: Annotated[str | None, option("Flags for opt or llc, in place of the target's and the file's.")] = None,
    given: Annotated[str | None, option("Arguments to try first, such as 'i8 1, i8 -2'.", "--input")] = None,
    db: Annotated[Path | None, option("Reduce each fault, and store it here.", metavar="FILE")] = None,
    jobs: Annotated[int | None, option("Files to check at once. Default: one for each core.", min=1)] = None,
    as_json: JsonOption = False,
) -> None:
    """Take each function through LLVM, and judge what comes out."""
    from fuzz.check import Request
    from fuzz.commands.many_files import check_files
    from fuzz.commands.verdicts import print_results

    words = split_flags(flags)
    targets = targets_for(target, words)
    with user_errors():
        requests = [Request(each, targets, bool(target), words, given) for each in toolchains_for(llvm)]
        with opened(db, create=True) if db else nullcontext() as database:
            try:
                results, bad_files = check_files(files, requests, jobs, database)
            except InvalidIR as error:
                fail(f"--input: {error.message}")
    if results:
        print_results(results, as_json, several_files=len(files) > 1, several_llvms=len(requests) > 1)
    if bad_files:
        raise typer.Exit(ExitCode.USAGE)
    exit_for(result.verdict.kind for result in results)
