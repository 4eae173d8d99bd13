"""`fuzz verify`."""

from pathlib import Path
from typing import Annotated

import typer

from fuzz.commands.options import File
from reference.errors import InvalidIR
from triage.commands.options import JsonOption, fail, user_errors


def verify(
    file: File,
    targets: Annotated[
        Path | None, typer.Argument(help="A file with the targets, by the same names.", show_default=False)
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Does @tgt refine @src, or each function of TARGETS its namesake in FILE?"""
    from fuzz.commands.ir_files import read_module
    from fuzz.commands.verdicts import report_results
    from fuzz.result import Result
    from oracles.verdict import Verdict
    from reference import api

    if file == targets == Path("-"):
        fail("standard input can hold only one of the two files; name the other, or put @src and @tgt in one")
    with user_errors():
        try:
            verified = api.verify(read_module(file), read_module(targets) if targets else None)
        except InvalidIR as error:
            fail(f"{file}: {error.message}")
    report_results([Result(each.function, Verdict.of(each.judgement)) for each in verified], as_json)
