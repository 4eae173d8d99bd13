"""Fetching through a proxy on loopback that never lets anything through."""

import socket
import threading
from contextlib import suppress

import pytest

from oracles.errors import ToolError
from oracles.llvm import fetch
from tests.support import run


@pytest.fixture
def proxy(tmp_path, monkeypatch):
    """It gives each connection the answer in `answers`, which may be none, and keeps it open."""
    server = socket.create_server(("127.0.0.1", 0))
    answers, connections = [b""], []

    def serve():
        with suppress(OSError):
            while True:
                connections.append(server.accept()[0])
                connections[-1].sendall(answers[0])

    threading.Thread(target=serve, daemon=True).start()
    for name in ("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{server.getsockname()[1]}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("FOLDFUZZ_CACHE", str(tmp_path))
    monkeypatch.setattr(fetch, "_PAUSES", (0,))
    yield answers, connections
    for each in (server, *connections):
        each.close()


@pytest.mark.slow
def test_a_silent_proxy_ends_the_fetch(proxy, monkeypatch):
    monkeypatch.setattr(fetch, "_STALL_SECONDS", 1)
    with pytest.raises(ToolError, match="nothing has arrived"):
        fetch.fetch("lld", 22, "")


def test_a_refusal_is_tried_again(proxy, monkeypatch, capsys):
    answers, _ = proxy
    answers[0] = b"HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n"
    tries, install = [], fetch._install_in_a_child

    def recovering(spec, prefix):
        tries.append(spec)
        return install(spec, prefix) if len(tries) == 1 else prefix.mkdir()

    monkeypatch.setattr(fetch, "_install_in_a_child", recovering)
    assert fetch.fetch("lld", 22, "") == fetch.cached("lld", 22)
    assert len(tries) == 2 and "Trying again" in capsys.readouterr().err


def test_offline_nothing_is_fetched_and_in_a_short_run_only_llvm_and_lld(proxy, monkeypatch):
    asked = []
    monkeypatch.setattr(fetch, "_install_patiently", lambda spec, prefix: (asked.append(spec[0]), prefix.mkdir()))
    with fetch.limited_to(fetch.Fetching.ESSENTIALS):
        fetch.fetch("lld", 22, "")
        with pytest.raises(ToolError, match="a short run fetches only"):
            fetch.fetch("emscripten", 4, "")
    monkeypatch.setenv("FOLDFUZZ_OFFLINE", "1")
    with pytest.raises(ToolError, match="offline"):
        fetch.fetch("llvm-tools", 22, "")
    assert fetch.fetch("lld", 22, "") and asked == ["lld"]


def test_an_offline_run_does_not_connect(proxy, tmp_path):
    said = run("fuzz", "run", "--offline", "--llvm", 21, "--db", tmp_path / "f.db", status=2).stderr
    assert "stay offline" in said and not proxy[1]
