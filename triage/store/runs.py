"""Campaigns, and the cases on which foldfuzz itself broke."""

import json
from typing import Any

from triage.store.database import Database, now, table

_MAX_ERRORS_A_RUN = 100


def begin(database: Database, command: str, summary: dict[str, Any]) -> int:
    row = {"started": now(), "command": command, "summary": summary}
    return int(table(database, "runs").insert(row).last_rowid or 0)


def update(database: Database, run: int, summary: dict[str, Any], *, ended: bool = False) -> None:
    table(database, "runs").update(run, {"summary": summary, "ended": now() if ended else None})


def add_internal_error(database: Database, run: int, seed: int, number: int | None, ir: str, error: str) -> None:
    """The table and the JSON key for these errors are called `accidents`."""
    database.execute(
        "INSERT INTO accidents SELECT ?1, ?2, ?3, ?4, ?5 WHERE (SELECT count(*) FROM accidents WHERE run = ?1) < ?6",
        [run, str(seed), number, ir, error, _MAX_ERRORS_A_RUN],
    )


def listed(database: Database) -> list[dict[str, Any]]:
    """Each run's summary, with its times, its command and its internal errors."""
    runs = {}
    for row in database.execute("SELECT * FROM runs ORDER BY id"):
        columns = {name: row[name] for name in ("id", "started", "ended", "command")}
        runs[row["id"]] = {**columns, **json.loads(row["summary"]), "accidents": []}
    for row in database.execute("SELECT * FROM accidents"):
        runs[row["run"]]["accidents"].append({name: row[name] for name in ("seed", "number", "ir", "error")})
    return list(runs.values())


def waiting(database: Database) -> tuple[int, str]:
    """How many failures are not reduced yet, and the `--llvm` of one of them."""
    count, toolchain = database.execute("SELECT count(*), json_extract(suspect, '$.toolchain') FROM pending").fetchone()
    return count, toolchain or ""
