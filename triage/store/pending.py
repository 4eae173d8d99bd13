"""Failures that are not reduced yet. They outlive the run that saw them."""

import json
import socket
from collections.abc import Iterator
from dataclasses import dataclass

import psutil

from oracles.errors import ToolError
from oracles.llvm import releases
from oracles.llvm.setup import Setup
from reference.syntax.constants import format_input
from reference.syntax.dialect import LATEST
from reference.syntax.parser import parse_input, parse_module
from reference.syntax.printer import print_module
from triage.investigate import Unreduced
from triage.store.database import Database, table, transaction


@dataclass
class Pending:
    """Failures of one `bucket` look alike before they are reduced. Those that are `named` share a finding."""

    unreduced: Unreduced
    bucket: str
    named: bool = False
    hits: int = 1
    id: int = 0
    retried: bool = False


def _owner(pid: int | None = None) -> str:
    """Process ids come round again, but not with the same start time."""
    process = psutil.Process(pid)
    ended = process.status() == psutil.STATUS_ZOMBIE
    return "" if ended else f"{socket.gethostname()} {process.pid} {process.create_time() - psutil.boot_time():.0f}"


def _is_running(owner: str) -> bool:
    try:
        return _owner(int(owner.split()[-2])) == owner
    except psutil.Error:
        return False


def add(database: Database, entry: Pending) -> None:
    setup, function, given, pattern, baseline = entry.unreduced
    record = {
        "toolchain": setup.toolchain.name,
        "target": setup.target,
        "flags": setup.flags,
        "oracle": setup.oracle,
        "older": setup.older and setup.older.name,
        "inject": setup.inject,
        "ir": print_module([function.renamed("f")], LATEST),
        "input": given and format_input(function, given),
        "pattern": pattern,
        "baseline": baseline and baseline.name,
        "bucket": entry.bucket,
        "named": entry.named,
    }
    row = {"owner": _owner(), "suspect": record, "hits": entry.hits}
    entry.id = int(table(database, "pending").insert(row).last_rowid or 0)


def remove(database: Database, entry: Pending) -> None:
    database.execute("DELETE FROM pending WHERE id = ?", [entry.id])


def release(database: Database) -> None:
    """Let any later run take what this one leaves, even one in this process."""
    database.execute("UPDATE pending SET owner = 'nobody 0 0' WHERE owner = ?", [_owner()])


def adopt(database: Database) -> Iterator[Pending]:
    """What runs that are over left behind. One whose toolchain is not there now waits for it."""
    with transaction(database):
        rows = [row for row in database.execute("SELECT * FROM pending") if not _is_running(row["owner"])]
        database.executemany("UPDATE pending SET owner = ? WHERE id = ?", [(_owner(), row["id"]) for row in rows])
    for row in rows:
        record = json.loads(row["suspect"])
        try:
            toolchain = releases.toolchain(record["toolchain"])
            older, baseline = (record[name] and releases.toolchain(record[name]) for name in ("older", "baseline"))
        except ToolError:
            continue
        function = parse_module(record["ir"]).functions["f"]
        setup = Setup(toolchain, record["target"], tuple(record["flags"]), record["oracle"], older, record["inject"])
        given = parse_input(record["input"], function) if record["input"] else None
        unreduced = Unreduced(setup, function, given, record["pattern"], baseline)
        yield Pending(unreduced, record["bucket"], record["named"], row["hits"], row["id"])
