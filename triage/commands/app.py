"""The `triage` command. Each subcommand imports what it needs, so that `list` starts at once."""

import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from oracles.targets.table import TARGETS
from triage.finding import KINDS, STATUSES, spans
from triage.output import sections, terminal
from triage.output.terminal import (
    DEFAULT_DATABASE,
    LLVM_HELP,
    DatabaseOption,
    JsonOption,
    chosen,
    fail,
    option,
    user_errors,
)
from triage.store import findings, runs
from triage.store.database import opened
from triage.store.findings import ORDERS, Query

app = terminal.application("Read, reproduce, bisect and report what `fuzz run` found.")

Id = Annotated[int, typer.Argument(metavar="ID", help="A finding's number.", show_default=False)]
_ROWS_IN_A_TABLE = 1000


def _width() -> int:
    """A pipe gets whole lines, unless COLUMNS asks otherwise."""
    return shutil.get_terminal_size((80 if sys.stdout.isatty() else 0, 0)).columns


@app.command("list")
def list_findings(
    kind: Annotated[list[str] | None, option(f"{', '.join(KINDS)}. May be repeated.", metavar="KIND")] = None,
    target: Annotated[list[str] | None, option(f"{', '.join(TARGETS)}. May be repeated.", metavar="TARGET")] = None,
    status: Annotated[list[str] | None, option(f"{', '.join(STATUSES)}. May be repeated.", metavar="STATUS")] = None,
    search: Annotated[str, option("Only those with this text in the title, note or IR.")] = "",
    everything: Annotated[
        bool, option("Also merged duplicates, held cases and findings that need undef.", "--all")
    ] = False,
    sort: Annotated[str, option(f"{', '.join(ORDERS)}. Default: useful.", metavar="ORDER")] = "useful",
    limit: Annotated[
        int | None, option(f"At most this many; 0 for all. A table's default is {_ROWS_IN_A_TABLE}.", min=0)
    ] = None,
    as_csv: Annotated[bool, option("Print CSV.", "--csv")] = False,
    as_json: JsonOption = False,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """List findings, the most useful first."""
    if as_csv and as_json:
        fail("choose one of --csv and --json")
    targets = chosen("--target", target, [*TARGETS, "all"])
    query = Query(
        chosen("--kind", kind, KINDS),
        () if "all" in targets else targets,
        chosen("--status", status, STATUSES),
        terminal.storable(search),
        everything,
        chosen("--sort", [sort], ORDERS)[0],
        (0 if as_csv or as_json else _ROWS_IN_A_TABLE) if limit is None else limit,
    )
    with user_errors(), opened(db) as database:
        if as_json:
            terminal.print_json([finding.as_json() for finding in findings.select(database, query)])
        elif as_csv:
            sections.write_csv(findings.select(database, query))
        else:
            rows = findings.briefly(database, query)
            print(*sections.list_lines(rows, _width()) if rows else ["No findings."], sep="\n")
            listed = findings.count(database, query)
            if listed > len(rows):
                terminal.tell(f"{listed - len(rows):,} more with --limit 0")
            if hidden := findings.count(database, query._replace(everything=True)) - listed:
                terminal.tell(f"{hidden:,} more with --all")


@app.command()
def show(number: Id, as_json: JsonOption = False, db: DatabaseOption = DEFAULT_DATABASE) -> None:
    """Show a finding: the reduced IR, the command, LLVM's output and what is wrong with it."""
    from triage.output import show

    with user_errors(), opened(db) as database:
        finding = findings.get(database, number)
    if as_json:
        terminal.print_json(finding.as_json())
    else:
        show.show(finding)


@app.command()
def repro(
    number: Annotated[int | None, typer.Argument(metavar="ID", help="A finding's number.", show_default=False)] = None,
    everything: Annotated[bool, option("Every finding, to see which of them a build fixes.", "--all")] = False,
    llvm: Annotated[str | None, option(f"{LLVM_HELP} Default: the one that it was seen on.", metavar="LLVM")] = None,
    as_json: JsonOption = False,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Run LLVM on a finding again. Exits 1 if the fault is still there."""
    from oracles.llvm.releases import toolchain
    from triage.reproduce import attempt

    if (number is None) != everything:
        fail("give a finding's number, or --all")
    words = {"bad": "reproduces", "good": "does not reproduce", "unknown": "cannot be judged"}
    results = []
    with user_errors(), opened(db) as database:
        every = Query(everything=True, order="id")
        for finding in findings.select(database, every) if number is None else [findings.get(database, number)]:
            tried = attempt(finding, toolchain(llvm or finding.toolchain))
            results.append({"id": finding.id, "function": "f", "target": finding.target, **tried._asdict()})
            if not as_json:
                about = finding.title if everything else ": ".join(filter(None, (tried.verdict, tried.detail)))
                print(
                    terminal.printable(f"{finding.id} {words[tried.outcome]} on LLVM {tried.llvm}: {about}"), flush=True
                )
    if as_json:
        terminal.print_json(results if everything else results[0])
    elif everything:
        fixed = [str(each["id"]) for each in results if each["outcome"] == "good"]
        print(f"Fixed: {', '.join(fixed) or 'none'} ({len(fixed)} of {len(results)})")
    terminal.exit_for(each["verdict"] for each in results)


@app.command()
def bisect(
    number: Id,
    llvm: Annotated[
        list[str] | None, option(f"{LLVM_HELP} May be repeated. Default: 10 to 22.", metavar="LLVM")
    ] = None,
    as_json: JsonOption = False,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Try a finding on each release, and store which of them have it."""
    from triage import reproduce

    def tell(name: str, tried: reproduce.Attempt) -> None:
        reason = f" ({tried.detail})" if tried.outcome == "unknown" else ""
        terminal.tell(f"{name}: {tried.outcome}{reason}")

    with user_errors(), opened(db) as database:
        finding = findings.get(database, number)
        builds = reproduce.bisect(finding, llvm or [], tell)
        stored = reproduce.bisection_of(builds, finding.bisection)
        findings.set_bisection(database, number, stored)
    if as_json:
        terminal.print_json(reproduce.bisection_of(builds))
    else:
        print(f"Bad releases of finding {number}: {spans(stored)}")


@app.command()
def export(
    number: Id,
    out: Annotated[Path, option("The folder to write.", metavar="DIR")],
    force: Annotated[bool, option("Overwrite files that differ.", "--force")] = False,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Write a lit test, a script and a draft report that work without foldfuzz. Nothing is filed."""
    from triage.output.export import write_export

    with user_errors(), opened(db) as database:
        print(*write_export(findings.get(database, number), out, force=force), sep="\n")


@app.command()
def mark(
    number: Id,
    status: Annotated[str, typer.Argument(help=f"{', '.join(STATUSES)}.", show_default=False)],
    link: Annotated[str | None, option("Where it was reported.", metavar="URL")] = None,
    note: Annotated[str | None, option("Anything to remember.")] = None,
    of: Annotated[
        int | None, option("Merge this duplicate into another finding. Any other status undoes that.", metavar="ID")
    ] = None,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Set a finding's status, link and note."""
    chosen("STATUS", [status], STATUSES)
    if of is not None and status != "duplicate":
        fail("--of goes with the status duplicate")
    link, note = (text and terminal.storable(text) for text in (link, note))
    with user_errors(), opened(db) as database:
        finding = findings.mark(database, number, status, link, note, of)
    print(f"{finding.id}: {dict(sections.facts(finding))['status']}")


@app.command("runs")
def list_runs(as_json: JsonOption = False, db: DatabaseOption = DEFAULT_DATABASE) -> None:
    """List the campaigns."""
    with user_errors(), opened(db) as database:
        listed = runs.listed(database)
    if as_json:
        terminal.print_json(listed)
    else:
        print(*sections.run_lines(listed, _width()) if listed else ["No runs."], sep="\n")


@app.command()
def report(
    out: Annotated[Path, option("The page to write.", metavar="FILE.html")], db: DatabaseOption = DEFAULT_DATABASE
) -> None:
    """Write one HTML page with every finding and campaign. It needs no network."""
    from triage.output.report import page

    with user_errors(), opened(db) as database:
        if out.exists() and out.samefile(db):
            fail(f"{out} is the database")
        out.write_text(page(findings.select(database, Query(everything=True)), runs.listed(database)), encoding="utf-8")
    print(out)


def main() -> None:
    app()
