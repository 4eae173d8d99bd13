"""What the tests share: the installed commands, IR from text, and wrapper toolchains."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

import corpus
from oracles.llvm.releases import toolchain
from reference.syntax.parser import parse_module

BIN = Path(sys.executable).parent
ROOT = Path(__file__).parent.parent
# What the tests fetch: the newest, Debian's default, and both sides of each fold's arrival.
RELEASES = (10, 11, 12, 14, 16, 17, 18, 22)
NARROW_LSHR = corpus.ROOT / "known-bugs" / "wasm-narrow-lshr.ll"


def start(*words, **settings):
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | settings
    return subprocess.Popen([str(BIN / words[0]), *map(str, words[1:])], **settings)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def alive(processes):
    def runs(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if runs(process)]


@contextmanager
def dask_cluster(folder):
    """A scheduler on loopback. Gives a client, the address, and a function that starts a worker."""
    from distributed import Client

    started = []

    def dask(*words, **environment):
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        started.append(start("dask", *words, *local, env=os.environ | environment, cwd=folder, **quiet))
        return started[-1]

    dask("scheduler", "--port", 0, "--scheduler-file", folder / "scheduler.json")
    try:
        with Client(scheduler_file=str(folder / "scheduler.json"), timeout=60) as client:
            address = client.scheduler.address
            yield (
                client,
                address,
                lambda **environment: dask("worker", address, "--nthreads", 1, "--no-nanny", **environment),
            )
    finally:
        for process in started:
            process.kill()
            process.wait()


def run(*words, status=0, given=None, **environment):
    command = [str(BIN / words[0]), *map(str, words[1:])]
    done = subprocess.run(
        command, capture_output=True, text=True, input=given, env=os.environ | environment, timeout=400
    )
    assert done.returncode == status and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done


def run_json(*words, **settings):
    return json.loads(run(*words, "--json", **settings).stdout)


def function(text):
    declarations = re.findall(r"call (void @use\(.*) %\w+\)", text)
    (only,) = parse_module(text + "".join(f"\ndeclare {each})" for each in declarations)).functions.values()
    return only


def straight(params, *lines):
    """A function that returns `%r`, whose type is the last line."""
    *body, result = lines
    return function(f"define {result} @f({params}) {{\n" + "\n".join(body) + f"\nret {result} %r\n}}")


def wrapper(folder, release="22", *, opt="", llc=""):
    """A toolchain whose tools are shell commands. `$real` is the real tool and `$ir` a file with its input."""
    real = toolchain(release)
    folder.mkdir(exist_ok=True)
    for name, command in (("opt", opt), ("llc", llc)):
        script = f'#!/bin/bash\nreal={getattr(real, name)}\n[ "$1" = --version ] && exec $real "$@"\n'
        if command:
            script += f"set -o pipefail\nir=$(mktemp)\nexec 3<>$ir\nrm $ir\nir=/dev/fd/3\ncat >$ir\n{command}\n"
        else:
            script += 'exec $real "$@"\n'
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)
    return folder


def spoiling_input(*rules):
    return "sed -E " + " ".join(f"-e '{rule}'" for rule in rules) + ' $ir | $real "$@"'


def spoiling_output(*rules):
    return '$real "$@" <$ir | sed -E ' + " ".join(f"-e '{rule}'" for rule in rules)


def on_seeing(text, action):
    return f"if grep -qE '{text}' $ir; then {action}; fi; exec $real \"$@\" <$ir"
