"""`fuzz llvm list` and `fuzz llvm path`."""

from pathlib import Path
from typing import Annotated

import typer

from triage.commands.options import LLVM_HELP, JsonOption, application, user_errors
from triage.output import terminal

app = application("The LLVM releases that are installed, cached or fetchable.")


@app.command("list")
def list_releases(as_json: JsonOption = False) -> None:
    """Show each release, and where it is."""
    from oracles.llvm import releases

    with user_errors():
        listed = releases.list_releases()
    if as_json:
        terminal.print_json([each._asdict() for each in listed])
    else:
        rows = [(each.release, each.state, each.version or "", each.path or "") for each in listed]
        print(*terminal.table(["release", "state", "version", "path"], rows), sep="\n")


@app.command()
def path(llvm: Annotated[str, typer.Argument(help=LLVM_HELP, show_default=False)]) -> None:
    """Print the folder that holds a release's tools, after fetching it if need be."""
    from oracles.llvm.releases import toolchain

    with user_errors():
        print(Path(toolchain(llvm).opt).parent)
