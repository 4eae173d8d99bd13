"""A real Dask scheduler and workers, on loopback."""

import json
import os
import time

import pytest

import corpus
from fuzz.campaign.workers.dask import require_safe
from oracles.errors import ToolError
from oracles.llvm.releases import toolchain
from tests.support import ROOT, certificates, dask_cluster, run, start


@pytest.fixture
def cluster(tmp_path):
    tls = certificates(tmp_path)
    with dask_cluster(tmp_path, **tls) as (address, worker):
        yield address, worker, tls


@pytest.mark.slow
def test_a_campaign_over_tls_survives_a_lost_worker_and_refuses_another_llvm(cluster, tmp_path, empty):
    address, worker, tls = cluster
    (tmp_path / "other").mkdir()
    for tool, real in (("opt", toolchain("18").opt), ("llc", toolchain("18").llc)):
        script = f'#!/bin/sh\n[ "$1" = --version ] && exec echo "LLVM version 22.0.9"\nexec {real} "$@"\n'
        (tmp_path / "other" / tool).write_text(script)
        (tmp_path / "other" / tool).chmod(0o755)
    (tmp_path / "other" / "opt-22").symlink_to("opt")
    doomed, *_ = worker(), worker(), worker(PATH=f"{tmp_path / 'other'}:{os.environ['PATH']}")
    assert address.startswith("tls://")
    keyless = run("fuzz", "run", "--cases", 1, "--llvm", 22, "--corpus", empty, "--scheduler", address, "--db", tmp_path / "k.db", status=2)  # fmt: skip
    assert "TLS" in keyless.stderr
    crash = ROOT / "corpus/found/shrink-type-shift-by-zero.ll"
    (empty / "crash.ll").write_text(f"; RUN: opt {corpus.headers(crash)['flags']} %s\n{crash.read_text()}")
    options = ("--cases", 800, "--llvm", 22, "--target", "opt", "--corpus", empty, "--seed", 1, "--json")
    campaign = start("fuzz", "run", *options, "--scheduler", address, "--db", tmp_path / "f.db", env=os.environ | tls)
    said = ""
    while "new finding" not in said and campaign.poll() is None:
        said += campaign.stderr.readline()
    time.sleep(0.5)
    doomed.kill()
    output, rest = campaign.communicate(timeout=300)
    summary = json.loads(output)
    assert (summary["cases"], summary["errors"], summary["pending"]) == (800, 0, 0) and summary["new_findings"]
    assert "is refused" in said + rest and "22.0.9" in said + rest


@pytest.mark.parametrize("address", ["tcp://scheduler.invalid:1", "scheduler.invalid:1", "ws://127.0.0.1:1", "tcp://127.0.0.1.invalid:1", "tcp://a.invalid@127.0.0.1:1", "tcp://[:1"])  # fmt: skip
def test_a_plain_address_is_refused_unless_it_is_this_machines(address):
    with pytest.raises(ToolError, match="--scheduler"):
        require_safe(address)
    for allowed in ("tcp://127.0.0.1:1", "localhost:1", "tcp://[::1]:1", "tls://scheduler.invalid:1"):
        require_safe(allowed)
