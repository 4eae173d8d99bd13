"""`fuzz check`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from fuzz.commands.options import CFlags, Llvms, split_flags, targets_for, toolchains_for
from oracles.targets.table import TARGETS
from reference.errors import InvalidIR
from triage.commands.options import ExitCode, JsonOption, exit_for, fail, option, user_errors
from triage.store.database import opened

_FILES = "LLVM IR as text or bitcode, C, folders of those, or - for standard input."
_TARGETS = f"{', '.join(TARGETS)} or all. May be repeated. Default: opt and that of the file's triple, or else all."


def check(
    files: Annotated[list[Path], typer.Argument(help=_FILES, show_default=False)],
    llvm: Llvms = None,
    target: Annotated[list[str] | None, option(_TARGETS, metavar="TARGET")] = None,
    flags: Annotated[str | None, option("Flags for opt or llc, in place of the target's and the file's.")] = None,
    given: Annotated[str | None, option("Arguments to try first, such as 'i8 1, i8 -2'.", "--input")] = None,
    cflags: CFlags = None,
    db: Annotated[Path | None, option("Reduce each fault, and store it here.", metavar="FILE")] = None,
    jobs: Annotated[int | None, option("Files to check at once. Default: one for each core.", min=1)] = None,
    as_json: JsonOption = False,
) -> None:
    """Take each function through LLVM, and judge what comes out."""
    from fuzz.check_plan import Request
    from fuzz.commands.many_files import check_files
    from fuzz.commands.verdicts import print_results

    words = split_flags(flags)
    targets = targets_for(target, words) if target or words is not None else ()
    with user_errors():
        requests = [Request(each, targets, words, given) for each in toolchains_for(llvm)]
        with opened(db, create=True) if db else nullcontext() as database:
            try:
                results, bad_files = check_files(files, requests, split_flags(cflags, "--cflags") or (), jobs, database)
            except InvalidIR as error:
                fail(f"--input: {error.message}")
    if results:
        print_results(
            results, as_json, several_files=len(files) > 1 or files[0].is_dir(), several_llvms=len(requests) > 1
        )
    if bad_files:
        raise typer.Exit(ExitCode.USAGE)
    exit_for(result.verdict.kind for result in results)
