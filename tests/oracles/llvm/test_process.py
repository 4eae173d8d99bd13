import resource
import socket
import subprocess
import sys

import pytest

from oracles.errors import ToolError
from oracles.llvm import process
from tests.support import NARROW_LSHR, ROOT, run


def test_a_stopped_tool_times_out():
    assert process.run(["sh", "-c", "kill -STOP $$"], seconds=0.2).exceeded is process.Limit.TIME


def test_a_full_disk_is_an_error_and_no_crash(llvm):
    with pytest.raises(ToolError, match="TMPDIR"):
        process.run(["sh", "-c", f"exec {llvm.opt} -S >/dev/full"], NARROW_LSHR.read_bytes())


def test_a_tool_with_no_room_even_to_complain_is_an_error_too():
    def only_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    code = "from oracles.llvm import process; process.run(['head', '-c', '9999', '/dev/zero'])"
    done = subprocess.run([sys.executable, "-Bc", code], capture_output=True, cwd=ROOT, preexec_fn=only_small_files)
    assert b"ToolError: no room in" in done.stderr


@pytest.mark.slow
def test_a_fetch_that_fails_ends_with_a_message(tmp_path):
    # The proxy is a port of our own on which nothing listens, so no request leaves this machine.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        proxies = dict.fromkeys(("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"), proxy)
        done = run(
            "fuzz", "llvm", "path", 10, status=2, FOLDFUZZ_CACHE=str(tmp_path), no_proxy="", NO_PROXY="", **proxies
        )
    assert "cannot fetch llvm-tools 10" in done.stderr and "Offline" in done.stderr


def test_the_whole_trace_is_kept_of_a_tool_that_loops_on_after_it():
    script = "trap 'echo top >&2; sleep 0.2; echo bottom >&2' ABRT; while :; do :; done"
    finished = process.run(["sh", "-c", script], seconds=0.2)
    assert finished.exceeded is process.Limit.TIME and finished.log.split() == ["top", "bottom"]
