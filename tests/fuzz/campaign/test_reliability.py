"""Real campaigns, under signals and with tools and workers that die."""

import contextlib
import json
import os
import re
import resource
import signal
import sqlite3

import psutil
import pytest

from fuzz.campaign import tasks, trial
from fuzz.campaign.numbered import numbered_job
from fuzz.campaign.request import Request
from fuzz.campaign.routes import Routes
from oracles.llvm.fetch import Fetching
from oracles.llvm.timeouts import BatchTimeouts
from tests.support import alive, on_seeing, run, run_json, spoiling_input, start, wait_for, wrapper


def rows(db, table):
    with contextlib.suppress(sqlite3.OperationalError), contextlib.closing(sqlite3.connect(db)) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    return 0


@pytest.fixture
def launch(tmp_path, empty):
    started = []
    (tmp_path / "tmp").mkdir()

    def go(*options, **settings):
        words = ("fuzz", "run", "--seed", 1, "--corpus", empty, "--db", tmp_path / "f.db", "--target", "opt", *options)
        started.append(start(*words, env=os.environ | {"TMPDIR": str(tmp_path / "tmp")}, **settings))
        return started[-1]

    yield go
    for process in started:
        process.kill()
        process.communicate()


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_run_with_a_summary_and_leaves_nothing_behind(launch, tmp_path, number):
    stuck = wrapper(tmp_path / "llvm", opt=on_seeing("@f6", "sleep 100"))
    campaign = launch("--hours", 1, "--llvm", stuck, start_new_session=True)
    family = wait_for(
        lambda: (
            (all_ := psutil.Process(campaign.pid).children(recursive=True))
            and any("name='sleep'" in repr(each) for each in all_)
            and all_
        )
    )
    os.killpg(campaign.pid, number)
    output, said = campaign.communicate(timeout=60)
    assert "Stopped after" in output and campaign.returncode == 0, said
    wait_for(lambda: not alive(family), 30)
    assert not list((tmp_path / "tmp").iterdir())


@pytest.mark.slow
def test_after_sigkill_the_next_run_finishes_the_work(launch, tmp_path):
    gate = tmp_path / "gate"
    # While the gate is shut, a function that triage has named waits, and so no reduction ends.
    waiting = f'if grep -q "@f(" $ir && grep -q ashr $ir; then while [ ! -e {gate} ]; do kill -STOP $PPID; sleep 0.1; done; fi; '
    spoiled = wrapper(
        tmp_path / "llvm", opt=waiting + spoiling_input("s/= ashr (exact )?i8 /= lshr i8 /"), traced=False
    )
    campaign = launch("--hours", 1, "--llvm", spoiled, "--pattern", "random", "--no-feedback")
    stopped = wait_for(
        lambda: [
            each for each in alive(psutil.Process(campaign.pid).children()) if each.status() == psutil.STATUS_STOPPED
        ]
    )
    family = psutil.Process(campaign.pid).children(recursive=True)
    campaign.kill()
    for worker in stopped:
        wait_for(lambda worker=worker: not alive([worker]) or worker.resume(), 30)
    shown = re.findall(r"new finding (\d+)", campaign.communicate(timeout=60)[1])
    wait_for(lambda: not alive(family), 30)
    assert rows(tmp_path / "f.db", "pending") and rows(tmp_path / "f.db", "findings") >= len(shown)
    assert list((tmp_path / "tmp").glob("foldfuzz-run-*"))
    gate.touch()
    launch("--cases", 0, "--llvm", 22, "--jobs", 1).communicate(timeout=300)
    assert rows(tmp_path / "f.db", "pending") == 0 and not list((tmp_path / "tmp").glob("foldfuzz-run-*"))
    assert any("ashr i8" in each["ir"] for each in run_json("triage", "list", "--db", tmp_path / "f.db"))


@pytest.mark.slow
def test_the_case_that_kills_a_worker_is_kept_and_costs_only_itself(tmp_path, empty):
    options = ("--cases", 60, "--seed", 1, "--corpus", empty, "--pattern", "random")
    lines = re.findall(r"= (\w+ (?:<\d+ x )?i\d+>?) %", run("fuzz", "generate", *options, "--llvm", 22).stdout)
    rare = next(line for line in lines if lines.count(line) == 1 and "i32" not in line)
    deadly = wrapper(tmp_path / "llvm", opt=on_seeing(f"= {rare} %", "kill -9 $PPID"))
    summary = run_json(
        "fuzz", "run", *options, "--llvm", deadly, "--target", "opt", "--no-feedback", "--db", tmp_path / "f.db"
    )
    accidents = run_json("triage", "runs", "--db", tmp_path / "f.db")[0]["accidents"]
    assert summary["cases"] == 60 - summary["errors"] >= 57
    assert any(rare in each["ir"] and "died" in each["error"] and each["seed"] == "1" for each in accidents)
    assert not run_json("triage", "list", "--kind", "crash", "--db", tmp_path / "f.db")


def test_an_error_of_ours_comes_back_as_data(llvm, monkeypatch):
    monkeypatch.setattr(trial, "run_oracles", lambda *_, **__: 1 / 0)
    request = Request((llvm,), ("opt",), (), seed=1)
    broken = tasks.perform(numbered_job(request, Routes(request), 0, 5), BatchTimeouts(), Fetching.NOTHING).value
    assert "ZeroDivisionError" in broken.error and not broken.fatal


@pytest.mark.slow
def test_two_runs_share_a_database_while_it_is_read(launch, tmp_path):
    both = [
        launch(
            "--cases", 40, "--llvm", 22, "--jobs", 1, "--json", "--no-feedback", "--pattern", "extract-bitcast-splat"
        )
        for _ in range(2)
    ]
    wait_for(lambda: rows(tmp_path / "f.db", "runs"))
    run("triage", "list", "--db", tmp_path / "f.db")
    summaries = [json.loads(each.communicate(timeout=300)[0]) for each in both]
    found = run_json("triage", "list", "--all", "--db", tmp_path / "f.db")
    assert sum(each["new_findings"] for each in summaries) == len(found) > 0
    assert [each["cases"] for each in run_json("triage", "runs", "--db", tmp_path / "f.db")] == [40, 40]


def test_a_database_that_cannot_grow_gets_a_message_and_stays_whole(db):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (db.stat().st_size,) * 2)

    before = run_json("triage", "list", "--db", db)
    marking = start("triage", "mark", 1, "fixed", "--note", "x" * 100_000, "--db", db, preexec_fn=limit)
    said = marking.communicate()[1]
    assert marking.returncode == 2 and "disk" in said and "Traceback" not in said
    assert run_json("triage", "list", "--db", db) == before


@pytest.mark.slow
def test_a_timed_run_ends(launch):
    summary = json.loads(launch("--minutes", 0.1, "--llvm", 22, "--json").communicate(timeout=120)[0])
    assert not summary["stopped_early"] and summary["seconds"] >= 6


@pytest.mark.slow
def test_a_run_ends_when_its_cpu_is_spent_and_accounts_for_it(launch):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    options = ("--cpu-minutes", 0.1, "--llvm", 22, "--flags=-passes=instcombine", "--jobs", 1, "--json")
    summary = json.loads(launch(*options).communicate(timeout=120)[0])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    spent = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    assert not summary["stopped_early"] and 6 <= summary["cpu_seconds"] <= spent
    assert sum(each["cases"] for each in summary["sources"]) == summary["cases"] > 0
    assert sum(each["new_blocks"] for each in summary["sources"]) == sum(each["new"] for each in summary["blocks"])
