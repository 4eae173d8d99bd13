"""A real Dask scheduler and workers, on loopback."""

import json
import os
import time

import pytest

from oracles.llvm.releases import toolchain
from tests.support import dask_cluster, start


@pytest.fixture
def cluster(tmp_path):
    with dask_cluster(tmp_path) as parts:
        yield parts


def test_a_campaign_survives_a_lost_worker_and_refuses_another_llvm(cluster, tmp_path, empty):
    client, address, worker = cluster
    (tmp_path / "other").mkdir()
    for tool, real in (("opt", toolchain("18").opt), ("llc", toolchain("18").llc)):
        script = f'#!/bin/sh\n[ "$1" = --version ] && exec echo "LLVM version 22.0.9"\nexec {real} "$@"\n'
        (tmp_path / "other" / tool).write_text(script)
        (tmp_path / "other" / tool).chmod(0o755)
    (tmp_path / "other" / "opt-22").symlink_to("opt")
    doomed, *_ = worker(), worker(), worker(PATH=f"{tmp_path / 'other'}:{os.environ['PATH']}")
    client.wait_for_workers(3, timeout=120)
    options = ("--cases", 1200, "--llvm", 22, "--target", "opt", "--corpus", empty, "--seed", 1, "--json")
    campaign = start("fuzz", "run", *options, "--scheduler", address, "--db", tmp_path / "f.db")
    said = ""
    while "new finding" not in said and campaign.poll() is None:
        said += campaign.stderr.readline()
    time.sleep(0.5)
    doomed.kill()
    output, rest = campaign.communicate(timeout=300)
    summary = json.loads(output)
    assert (summary["cases"], summary["errors"], summary["pending"]) == (1200, 0, 0) and summary["new_findings"]
    assert "is refused" in said + rest and "22.0.9" in said + rest
