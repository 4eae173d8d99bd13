"""What the releases wrote and printed, kept as data that never changes."""

import json
import sqlite3
from contextlib import closing

from tests.support import ROOT

DATA = ROOT / "tests" / "data"
JSON_COLUMNS = ("also_on", "seen_on", "lanes", "evidence", "bisection", "suspects")
WORKED_OUT = ("key", "impact", "upstream", "known_as")


def interface():
    """That of the first release, with the flags and JSON keys that the second added."""
    released, added = (json.loads((DATA / f"interface-{number}.json").read_text()) for number in (1, 2))
    for command, flags in added["flags"].items():
        released["flags"].setdefault(command, []).extend(flags)
    calls = {call["command"]: call for call in released["calls"]}
    for command, keys in added["keys"].items():
        calls[command]["keys"] += keys
    return released


def load_database(path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript((DATA / "format-1-every-kind.sql").read_text())
    return path


def rows_of(table):
    """The rows as they were released, read without foldfuzz."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((DATA / "format-1-every-kind.sql").read_text())
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute(f"SELECT * FROM {table}")]


def as_listed(row):
    """What `triage list --json` has to say of a stored finding. Its rank and its report are worked out anew."""
    stored = {column: value for column, value in row.items() if column not in WORKED_OUT}
    return stored | {column: json.loads(row[column]) for column in JSON_COLUMNS if row.get(column)}


def json_keys(value, path=""):
    """Every key in a JSON value with the type that it holds, such as `[].lanes: list`."""
    keys = {f"{path}: {type(value).__name__}"}
    if isinstance(value, dict):
        for key, member in value.items():
            keys |= json_keys(member, f"{path}.{key}")
    elif isinstance(value, list):
        for member in value:
            keys |= json_keys(member, f"{path}[]")
    return keys
