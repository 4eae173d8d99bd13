"""Open a database, and turn what SQLite says into messages."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sqlite_utils.db import Table

Database = sqlite3.Connection

APPLICATION_ID = int.from_bytes(b"fold", "big")
_SECONDS_TO_WAIT_FOR_A_WRITER = 60
_SECONDS_TO_WAIT_WHEN_STOPPED = 2
_SECONDS_A_TRY = 0.1
_CANNOT_WRITE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL)

# Step n takes a database from version n to n + 1. A released step never changes.
MIGRATIONS = (
    """
    CREATE TABLE findings (
        id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, culprit TEXT NOT NULL,
        target TEXT NOT NULL, title TEXT NOT NULL, status TEXT NOT NULL, hits INTEGER NOT NULL, size INTEGER NOT NULL,
        needs_undef INTEGER NOT NULL, not_in_baseline TEXT NOT NULL, upstream TEXT NOT NULL, llvm TEXT NOT NULL,
        also_on TEXT NOT NULL, seen_on TEXT NOT NULL, bisection TEXT, first_seen TEXT NOT NULL, last_seen TEXT NOT NULL,
        run INTEGER, duplicate_of INTEGER REFERENCES findings, link TEXT NOT NULL, note TEXT NOT NULL,
        toolchain TEXT NOT NULL, assertions INTEGER NOT NULL, flags TEXT NOT NULL, command TEXT NOT NULL,
        pattern TEXT NOT NULL, oracle TEXT NOT NULL, older TEXT NOT NULL, inject TEXT NOT NULL, symptom TEXT NOT NULL,
        blamed TEXT NOT NULL, detail TEXT NOT NULL, input TEXT, expect TEXT, got TEXT, lanes TEXT NOT NULL,
        ir TEXT NOT NULL, output TEXT NOT NULL, witness TEXT NOT NULL, evidence TEXT NOT NULL, original TEXT NOT NULL
    );
    CREATE INDEX duplicates ON findings (duplicate_of) WHERE duplicate_of IS NOT NULL;
    CREATE TABLE forms (finding INTEGER NOT NULL REFERENCES findings, ir TEXT NOT NULL, UNIQUE (finding, ir));
    CREATE TABLE pending (
        id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, suspect TEXT NOT NULL, hits INTEGER NOT NULL
    );
    CREATE TABLE runs (
        id INTEGER PRIMARY KEY, started TEXT NOT NULL, ended TEXT, command TEXT NOT NULL, summary TEXT NOT NULL
    );
    CREATE TABLE accidents (
        run INTEGER NOT NULL REFERENCES runs, seed TEXT NOT NULL, number INTEGER, ir TEXT NOT NULL, error TEXT NOT NULL
    )
    """,
    """
    ALTER TABLE findings ADD COLUMN suspects TEXT NOT NULL DEFAULT '[]';
    ALTER TABLE findings ADD COLUMN impact TEXT NOT NULL DEFAULT '{"score": 0, "reasons": [], "factors": []}';
    ALTER TABLE findings ADD COLUMN known_as TEXT NOT NULL DEFAULT '';
    CREATE TABLE footprints (
        finding INTEGER NOT NULL REFERENCES findings, footprint TEXT NOT NULL, UNIQUE (finding, footprint)
    );
    CREATE TABLE audits (
        run INTEGER REFERENCES runs, finding INTEGER NOT NULL REFERENCES findings,
        cause INTEGER NOT NULL REFERENCES findings
    );
    CREATE TABLE catalogue (
        id INTEGER PRIMARY KEY AUTOINCREMENT, image TEXT NOT NULL, component TEXT NOT NULL, llvm TEXT NOT NULL,
        tool TEXT NOT NULL, target TEXT NOT NULL, flags TEXT NOT NULL, ir TEXT NOT NULL, size INTEGER NOT NULL,
        shape TEXT NOT NULL, blocks BLOB NOT NULL, stage INTEGER NOT NULL
    );
    CREATE INDEX shelves ON catalogue (image, component)
    """,
    """
    ALTER TABLE findings ADD COLUMN build TEXT NOT NULL DEFAULT '';
    ALTER TABLE findings ADD COLUMN builds TEXT NOT NULL DEFAULT '[]'
    """,
    """
    ALTER TABLE findings ADD COLUMN origin TEXT;
    ALTER TABLE catalogue ADD COLUMN straight INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE catalogue ADD COLUMN pattern TEXT NOT NULL DEFAULT 'random';
    ALTER TABLE catalogue ADD COLUMN origin TEXT NOT NULL DEFAULT ''
    """,
    """
    ALTER TABLE findings ADD COLUMN other_releases TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE findings ADD COLUMN cause TEXT NOT NULL DEFAULT '';
    ALTER TABLE findings ADD COLUMN shape TEXT NOT NULL DEFAULT '';
    ALTER TABLE findings ADD COLUMN cure TEXT NOT NULL DEFAULT '';
    ALTER TABLE findings ADD COLUMN cure_is_enough INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE findings ADD COLUMN frames TEXT NOT NULL DEFAULT '';
    ALTER TABLE findings ADD COLUMN stage INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE findings ADD COLUMN symptom_fields TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE findings ADD COLUMN remarks TEXT NOT NULL DEFAULT '[]';
    ALTER TABLE findings ADD COLUMN why TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE findings ADD COLUMN listings TEXT NOT NULL DEFAULT '[]';
    CREATE INDEX causes ON findings (cause);
    CREATE INDEX shapes ON findings (shape);
    CREATE INDEX cures ON findings (cure) WHERE cure_is_enough
    """,
)
_FIRST_WITH_SYMPTOMS_AS_DATA = 5


class StoreError(Exception):
    """Something about the database that the user can mend."""


class _PatientConnection(sqlite3.Connection):
    """It waits for a lock in short tries, because Python handles no signal while SQLite itself waits."""

    stop: threading.Event | None = None

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        end = time.monotonic() + _SECONDS_TO_WAIT_FOR_A_WRITER
        while True:
            try:
                return super().execute(sql, parameters)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > end:
                    raise
                # A run that is told to stop still waits out another run's brief write, in order to save its summary.
                if self.stop and self.stop.is_set():
                    end = min(end, time.monotonic() + _SECONDS_TO_WAIT_WHEN_STOPPED)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def opened(path: Path, *, create: bool = False, stop: threading.Event | None = None) -> Iterator[Database]:
    """A caller that turns signals into the event `stop` passes that, so that a wait for a lock ends with it."""
    if not create and not path.exists():
        raise StoreError(f"there is no database at {path}; `fuzz run` makes one, and --db or $FUZZ_DB names another")
    try:
        with ExitStack() as stack:
            database = stack.enter_context(_connected(path, stop))
            try:
                _prepare(database, path)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF not in _CANNOT_WRITE:
                    raise
                # An older file that cannot be migrated in place can still be read, through a copy in memory.
                stored, database = database, stack.enter_context(_connected(":memory:", stop))
                stored.backup(database)
                _prepare(database, path)
                database.execute("PRAGMA query_only = ON")
            yield database
    except sqlite3.DatabaseError as error:
        raise StoreError(f"{path}: {error}") from error


def _connected(path: Path | str, stop: threading.Event | None) -> "closing[Database]":
    database = sqlite3.connect(path, timeout=_SECONDS_A_TRY, isolation_level=None, factory=_PatientConnection)
    database.stop = stop
    database.row_factory = sqlite3.Row
    return closing(database)


@contextmanager
def transaction(database: Database) -> Iterator[None]:
    """Takes the write lock first, so that what is read inside stays true."""
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield
        # The connection's own commit would not wait for readers.
        database.execute("COMMIT")


def is_writable(database: Database) -> bool:
    try:
        with transaction(database):
            database.execute("UPDATE findings SET id = id WHERE 0")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in _CANNOT_WRITE:
            raise
        return False
    return True


def table(database: Database, name: str) -> "Table":
    """A table to write rows to. sqlite-utils is slow to import, so commands that only read never load it."""
    import sqlite_utils

    return sqlite_utils.Database(database, execute_plugins=False).table(name)


def _version(database: Database, path: Path) -> int:
    owner, version, tables = database.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if owner != APPLICATION_ID and (owner or tables):
        raise StoreError(f"{path} is a database of some other program")
    if version > len(MIGRATIONS):
        raise StoreError(
            f"{path} has schema version {version}, from a newer foldfuzz; this one reads up to {len(MIGRATIONS)}"
        )
    return int(version)


def _prepare(database: Database, path: Path) -> None:
    if _version(database, path) < len(MIGRATIONS):
        with transaction(database):
            version = _version(database, path)
            for step in MIGRATIONS[version:]:
                for statement in step.split(";"):
                    database.execute(statement)
            if 0 < version < _FIRST_WITH_SYMPTOMS_AS_DATA:
                from triage.store import older_formats  # It parses IR, which is slow to import.

                older_formats.convert(database)
            database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
