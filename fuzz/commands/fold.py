"""`fuzz fold`."""

import typer

from fuzz.commands.options import File, Inject, chosen_fault
from triage.commands.options import ExitCode, user_errors
from triage.output import terminal


def fold(file: File, inject: Inject = "") -> None:
    """Print a file's functions after the reference optimizer's five folds."""
    from fuzz.commands.ir_files import read_source
    from reference import api

    with user_errors():
        text, module = read_source(file)
    for name, reason in module.unsupported.items():
        terminal.tell(f"@{name} is left as it is: {reason}")
    print(api.fold(text, inject=chosen_fault(inject)), end="")
    if module.unsupported:
        raise typer.Exit(ExitCode.UNDECIDED)
