"""A run's temporary folder. The next run sweeps it up if this one is killed."""

import fcntl
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "foldfuzz-run-"


@contextmanager
def scratch_folder() -> Iterator[str]:
    _sweep()
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as folder, Path(folder, "new").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        Path(folder, "new").rename(Path(folder, "lock"))  # This way, no sweep ever sees it unlocked.
        yield folder


def _sweep() -> None:
    """A lock that can be taken belongs to a run that is over."""
    for path in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/lock"):
        with suppress(OSError), path.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(path.parent)
