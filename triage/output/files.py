"""Write a file so that a failure leaves the old one as it was."""

import os
import shutil
from pathlib import Path


def write_whole(path: Path, data: bytes) -> None:
    """The data goes to a file beside it, which then takes its place. A device or a pipe is simply written to."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)
        return
    real = path.resolve()
    draft = real.with_name(f".foldfuzz-{os.getpid()}")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
