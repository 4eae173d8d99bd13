"""`fuzz verify`."""

from pathlib import Path
from typing import Annotated

import typer

from fuzz.commands.options import File
from reference.errors import InvalidIR
from triage.commands.options import JsonOption, fail, option, user_errors


def verify(
    file: File,
    targets: Annotated[
        Path | None, typer.Argument(help="A file with the targets, by the same names.", show_default=False)
    ] = None,
    widths: Annotated[str, option("Also check each pair at these integer widths.", metavar="W,...")] = "",
    solver_limit: Annotated[float, option("Z3's limit for one query, as a multiple of the default.", metavar="N")] = 1,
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
    if not solver_limit > 0:
        fail("--solver-limit takes a number above 0")
    bits = _widths(widths)
    with user_errors():
        source, target = read_module(file), read_module(targets) if targets else None
        try:
            verified = api.verify(source, target, widths=bits, solver_limit=solver_limit)
        except InvalidIR as error:
            fail(f"{file}: {error.message}")
    report_results([Result(each.function, Verdict.of(each.judgement)) for each in verified], as_json)


def _widths(text: str) -> list[int]:
    from reference.syntax.parse_values import MAX_BITS

    allowed = {str(width): width for width in range(1, MAX_BITS + 1)}
    words = [word.strip() for word in text.split(",")] if text else []
    if not all(word in allowed for word in words):
        fail(f"--widths takes numbers from 1 to {MAX_BITS} with commas between them, such as 4,8,33")
    return [allowed[word] for word in dict.fromkeys(words)]
