"""What the tests share: the installed commands, IR from text, and wrapper toolchains."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

import psutil
from typer.testing import CliRunner

import corpus
from fuzz.campaign.numbered import PATTERNS
from fuzz.generate import calls
from oracles.llvm.releases import toolchain
from reference.syntax.parser import parse_module

BIN = Path(sys.executable).parent
ROOT = Path(__file__).parent.parent
# What the tests fetch: the newest, Debian's default, and both sides of each fold's arrival.
RELEASES = (10, 11, 12, 14, 16, 17, 18, 22)
# The cases of the one other pattern are whole modules.
FUNCTION_PATTERNS = tuple(each for each in PATTERNS if each != calls.PATTERN)
NARROW_LSHR = corpus.ROOT / "known-bugs" / "wasm-narrow-lshr.ll"
# foldfuzz gives a tool a file as its input, which can be opened again. An exported script may give it a pipe.
_INPUT_AS_A_FILE = (
    "if [ -f /dev/fd/0 ]; then exec 3<&0; else ir=$(mktemp); exec 3<>$ir; rm $ir; cat >&3; fi; ir=/dev/fd/3"
)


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


def certificates(folder):
    """The environment in which Dask uses TLS, with a key that is made as docs/service.md says."""
    (command,) = re.findall(r"^openssl .*", (ROOT / "docs" / "service.md").read_text(), re.MULTILINE)
    subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
    (settings,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "service.md").read_text(), re.DOTALL)
    (folder / "dask.yaml").write_text(settings.replace("/etc/foldfuzz", str(folder)))
    return {"DASK_CONFIG": str(folder / "dask.yaml")}


@contextmanager
def dask_cluster(folder, **shared):
    """A scheduler on loopback, with this environment. Gives its address, and a function that starts a worker."""
    started = []

    def dask(*words, **environment):
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        log = {"stdout": subprocess.DEVNULL, "stderr": (folder / f"dask-{len(started)}.log").open("w")}
        started.append(start("dask", *words, *local, env=os.environ | shared | environment, cwd=folder, **log))
        return started[-1]

    def worker(**environment):
        log = folder / f"dask-{len(started)}.log"
        process = dask("worker", address, "--nthreads", 1, "--no-nanny", **environment)
        wait_for(lambda: "Registered to" in log.read_text())
        return process

    dask("scheduler", "--port", 0, "--protocol", "tls" if shared else "tcp")
    try:
        address = wait_for(lambda: re.search(r"Scheduler at: +(\S+)", (folder / "dask-0.log").read_text()))[1]
        yield address, worker
    finally:
        for process in started:
            process.kill()
            process.wait()


def run(*words, status=0, given=None, **environment):
    """Run a command in this process, where LLVM is probed only once. What needs a process of its own gets one."""
    words = list(map(str, words))
    has_many_files = sum(word.endswith(".ll") for word in words) > 1
    if environment or given is not None or has_many_files:
        return run_process(*words, status=status, given=given, **environment)
    app = import_module(f"{words[0]}.commands.app").app
    done = CliRunner().invoke(app, words[1:], prog_name=words[0], catch_exceptions=False)
    assert done.exit_code == status, done.stdout + done.stderr
    return done


def run_process(*words, status=0, given=None, **environment):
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


def wrapper(folder, release="22", *, opt="", llc="", traced=True):
    """A toolchain whose tools are shell commands. `$real` is the real tool and `$ir` a file with its input.

    One that is not `traced` gives no coverage, as a stripped build does, so triage spends no time on suspects.
    """
    real = toolchain(release)
    folder.mkdir(exist_ok=True)
    for name, command in (("opt", opt), ("llc", llc)):
        script = "#!/bin/bash\n" if traced else "#!/bin/bash\nunset LD_DEBUG LD_PRELOAD\n"
        script += f'real={getattr(real, name)}\n[ "$1" = --version ] && exec $real "$@"\n'
        if command:
            script += f"set -o pipefail\n{_INPUT_AS_A_FILE}\n{command}\n"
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
