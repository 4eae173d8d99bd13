import signal
import sqlite3
import threading
from contextlib import closing

import pytest

from tests.support import run_json
from triage.store import findings, known, runs
from triage.store.database import StoreError, opened, transaction


@pytest.fixture
def other(tmp_path):
    """Another program's connection to a new database."""
    with opened(tmp_path / "findings.db", create=True):
        pass
    with closing(
        sqlite3.connect(tmp_path / "findings.db", isolation_level=None, check_same_thread=False)
    ) as connection:
        yield connection


def test_a_file_of_no_bytes_is_a_new_database(tmp_path):
    (tmp_path / "findings.db").touch()
    assert run_json("triage", "list", "--db", tmp_path / "findings.db") == []


def test_a_stored_function_that_we_cannot_read_stops_no_run(db):
    unreadable = 'define i8 @f() {\n  %r = call i8 asm "", "=r"()\n  ret i8 %r\n}\n'
    with opened(db) as database:
        before = known.known(database, [])
        with transaction(database):
            findings.add_reproducer(database, before[0].id, unreadable)
        assert unreadable in findings.reproducers(database, before[0].id)
        assert known.known(database, []) == before


def test_ctrl_c_ends_the_wait_for_a_lock(tmp_path, other):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job starts out ignoring it.
    other.execute("BEGIN EXCLUSIVE")
    threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as caught, opened(tmp_path / "findings.db"):
        pass
    # A signal that is handled only once the wait has failed comes on top of the error for that.
    assert not isinstance(caught.value.__context__, StoreError)


@pytest.mark.slow
def test_a_run_that_is_stopped_gives_up_on_a_lock(tmp_path, other):
    other.execute("BEGIN EXCLUSIVE")
    stop = threading.Event()
    stop.set()
    with pytest.raises(StoreError, match="locked"), opened(tmp_path / "findings.db", stop=stop):
        pass


@pytest.mark.parametrize("holding", [["BEGIN IMMEDIATE"], ["BEGIN", "SELECT * FROM runs"]])
def test_a_write_waits_for_a_writer_and_for_a_reader(tmp_path, other, holding):
    for statement in holding:
        other.execute(statement)
    threading.Timer(0.5, other.rollback).start()
    with opened(tmp_path / "findings.db") as database, transaction(database):
        runs.begin(database, "fuzz run", {})
    assert other.execute("SELECT command FROM runs").fetchall() == [("fuzz run",)]
