"""`triage list`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

from oracles.symptom import FAULTS
from oracles.targets.table import TARGETS
from triage.commands.options import (
    DEFAULT_DATABASE,
    DatabaseOption,
    JsonOption,
    chosen,
    fail,
    option,
    storable,
    table_width,
    user_errors,
)
from triage.finding import Status
from triage.output import tables, terminal
from triage.store import findings, listing, runs
from triage.store.database import Database, opened
from triage.store.listing import ORDERS, Query

_ROWS_IN_A_TABLE = 1000


def list_findings(
    kind: Annotated[list[str] | None, option(f"{', '.join(FAULTS)}. May be repeated.", metavar="KIND")] = None,
    target: Annotated[list[str] | None, option(f"{', '.join(TARGETS)}. May be repeated.", metavar="TARGET")] = None,
    status: Annotated[list[str] | None, option(f"{', '.join(Status)}. May be repeated.", metavar="STATUS")] = None,
    search: Annotated[str, option("Only those with this text in the title, note or IR.")] = "",
    unreported: Annotated[
        bool, option("Only those that you have not marked, and that match no upstream report.", "--unreported")
    ] = False,
    since: Annotated[
        int | None, option("Only those that this release has and the one before lacks.", metavar="RELEASE", min=1)
    ] = None,
    everything: Annotated[
        bool, option("Also merged duplicates, held cases and findings that need undef.", "--all")
    ] = False,
    sort: Annotated[str, option(f"{', '.join(ORDERS)}. Default: impact.", metavar="ORDER")] = "impact",
    limit: Annotated[
        int | None, option(f"At most this many; 0 for all. A table's default is {_ROWS_IN_A_TABLE}.", min=0)
    ] = None,
    as_csv: Annotated[bool, option("Print CSV.", "--csv")] = False,
    as_json: JsonOption = False,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """List findings, the one that matters most first."""
    if as_csv and as_json:
        fail("choose one of --csv and --json")
    if limit is None:
        limit = 0 if as_csv or as_json else _ROWS_IN_A_TABLE
    targets = chosen("--target", target, [*TARGETS, "all"])
    query = Query(
        kinds=chosen("--kind", kind, FAULTS),
        targets=() if "all" in targets else targets,
        statuses=chosen("--status", status, Status),
        text=storable(search),
        unreported=unreported,
        since=since,
        everything=everything,
        order=chosen("--sort", [sort], ORDERS)[0],
        limit=limit,
    )
    with user_errors(), opened(db) as database:
        note = _waiting_note(database, db)
        if as_json:
            terminal.print_json(
                [each.as_json() for each in listing.with_similar(database, listing.select(database, query))]
            )
        elif as_csv:
            tables.write_csv(listing.select(database, query))
        else:
            _print_table(database, query, failures_wait=bool(note))
        if note:
            print(terminal.printable(note), file=sys.stderr if as_json or as_csv else sys.stdout)
        for remark in filter(None, (_follow_up_note(database, db), _untried_note(database, query, db))):
            terminal.tell(remark)


def _finishing_command(toolchain: str, db: Path) -> str:
    return shlex.join(["fuzz", "run", "--cases", "0", "--llvm", toolchain, "--db", str(db)])


def _waiting_note(database: Database, db: Path) -> str:
    count, toolchain = runs.waiting(database)
    if not count:
        return ""
    command = _finishing_command(toolchain, db)
    return f"{count:,} {'failure waits' if count == 1 else 'failures wait'} to be reduced; `{command}` finishes that."


def _follow_up_note(database: Database, db: Path) -> str:
    due = findings.due_for_follow_up(database)
    if not due:
        return ""
    command = _finishing_command(due[0].toolchain, db)
    return f"The impact of {len(due):,} may still rise; `{command}` works out their C, targets and releases."


def _untried_note(database: Database, query: Query, db: Path) -> str:
    """A short list under `--since` must not pass for all that came in with that release."""
    if query.since is None:
        return ""
    releases = (query.since - 1, query.since)
    others = listing.select(database, query._replace(since=None, limit=0))
    undecided = sum(each.history.may_have_come_in(query.since) for each in others)
    command = shlex.join(["triage", "bisect", "--all", *(f"--llvm={each}" for each in releases), "--db", str(db)])
    return (
        f"{undecided:,} more are not judged on {releases[0]} or {releases[1]}; `{command}` tries them."
        if undecided
        else ""
    )


def _print_table(database: Database, query: Query, *, failures_wait: bool) -> None:
    rows = listing.select(database, query)
    if rows:
        print("\n".join(tables.finding_lines(rows, table_width())))
    elif not failures_wait:
        print("No findings.")
    matching = listing.count(database, query) if len(rows) == query.limit else len(rows)
    if matching > len(rows):
        terminal.tell(f"{matching - len(rows):,} more with --limit 0")
    if hidden := listing.count(database, query._replace(everything=True)) - matching:
        terminal.tell(f"{hidden:,} more with --all")
