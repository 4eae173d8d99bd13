"""Workers on a Dask cluster. They get the same tasks as local ones, and use their own LLVM."""

import io
import pickle
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from fuzz.campaign.tasks import Answer, Broken, Task, perform
from oracles.errors import ToolError
from oracles.llvm import releases
from oracles.llvm.fetch import Fetching, allowed, limited_to
from oracles.llvm.timeouts import BatchTimeouts
from oracles.llvm.toolchain import Toolchain

# Z3 and the measuring of CPU time serve only one task at a time in a process.
_ONE_AT_A_TIME = threading.Lock()
_SECONDS_TO_CONNECT, _SECONDS_BETWEEN_COUNTS = 10, 2


class _Packer(pickle.Pickler):
    """A toolchain travels as its name, version and build, since its paths are one machine's."""

    def persistent_id(self, value: Any) -> tuple[str, str, str] | None:
        return (value.name, value.version, value.build) if isinstance(value, Toolchain) else None


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, reference: Any) -> Toolchain:
        name, version, build = reference
        own = releases.toolchain(name)
        if own.version != version:
            raise ToolError(f"its --llvm {name} is LLVM {own.version}, but the campaign's is {version}")
        if own.build != build and not own.is_release:
            raise ToolError(f"its --llvm {name} is another build of LLVM {version} than the campaign's")
        return own


def _packed(value: object) -> bytes:
    buffer = io.BytesIO()
    _Packer(buffer).dump(value)
    return buffer.getvalue()


def _unpacked(data: bytes) -> Any:
    return _Unpacker(io.BytesIO(data)).load()


def _perform(data: bytes, fetching: Fetching) -> bytes | tuple[str, str]:
    """The answer, or this worker's address and why it is unfit."""
    from distributed import get_worker

    with _ONE_AT_A_TIME, limited_to(fetching):
        try:
            task = _unpacked(data)
        except ToolError as error:
            return get_worker().address, str(error)
        # An attribute of the worker is how Dask lets tasks keep something between them.
        batch_timeouts = vars(get_worker()).setdefault("foldfuzz_batch_timeouts", BatchTimeouts())
        return _packed(perform(task, batch_timeouts, fetching))


class Cluster:
    def __init__(self, client: Any, tell: Callable[[str], None]) -> None:
        self._client, self._tell = client, tell
        self._out: dict[Any, Task] = {}
        self._done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._refused: dict[str, str] = {}
        self._fit: list[str] = []
        self._counted = 0.0

    def _count_workers(self) -> None:
        everyone = self._client.nthreads()
        self._fit, self._counted = [each for each in everyone if each not in self._refused], time.monotonic()
        if everyone and not self._fit:
            raise ToolError(f"every worker is refused: {next(iter(self._refused.values()))}")

    @property
    def capacity(self) -> int:
        """One more than the workers, so that none waits for the coordinator."""
        if time.monotonic() > self._counted + _SECONDS_BETWEEN_COUNTS:
            self._count_workers()
        return len(self._fit) + 1

    def submit(self, task: Task) -> None:
        placing = {"workers": self._fit, "allow_other_workers": True} if self._refused and self._fit else {}
        future = self._client.submit(_perform, _packed(task), allowed(), pure=False, **placing)
        self._out[future] = task
        future.add_done_callback(self._done.put)

    def collect(self, seconds: float) -> list[tuple[Task, Answer]]:
        try:
            future = self._done.get(timeout=seconds)
        except queue.Empty:
            return []
        task = self._out.pop(future)
        try:
            result = future.result()
        except Exception as error:  # Dask has tried it on other workers, and it killed those too.
            lost = self._client.status != "running" or future.cancelled()
            broken = Broken(f"the cluster failed: {error!r}", fatal=lost or isinstance(error, ImportError))
            return [(task, Answer(broken, {}))]
        if isinstance(result, bytes):
            return [(task, _unpacked(result))]
        address, reason = result
        if address not in self._refused:
            self._refused[address] = reason
            self._tell(f"worker {address} is refused: {reason}")
        self._count_workers()
        self.submit(task)
        return []


def require_safe(address: str) -> None:
    """Whoever can reach a cluster can run code on it and on us, so only TLS may leave this machine."""
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
    except ValueError as error:
        raise ToolError(f"--scheduler {address} is no address ({error})") from error
    is_local = parts.scheme == "tcp" and "@" not in parts.netloc and _is_loopback(parts.hostname)
    if parts.scheme != "tls" and not is_local:
        raise ToolError(
            f"--scheduler {address} would let anyone on the network run code;"
            " give tls://HOST:PORT as docs/service.md shows, or tcp://127.0.0.1:PORT on this machine"
        )


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


@contextmanager
def cluster_workers(address: str, tell: Callable[[str], None]) -> Iterator[Cluster]:
    require_safe(address)
    try:
        from distributed import Client, Security
    except ImportError as error:
        raise ToolError("--scheduler needs Dask: run `pip install '.[cluster]'` in foldfuzz's folder") from error
    try:
        if address.startswith("tls://") and not Security().get_connection_args("client")["ssl_context"]:
            raise ToolError(f"{address} needs a key in Dask's configuration; docs/service.md shows how to set TLS up")
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise ToolError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        if not client.nthreads():
            tell(f"waiting for a worker to join {address}")
        yield Cluster(client, tell)
