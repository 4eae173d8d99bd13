import platform
import shutil

import pytest
from hypothesis import settings

from oracles.llvm.fetch import fetch
from oracles.llvm.releases import toolchain
from tests.frozen import thawed
from triage.commands.entry import collect_garbage_rarely

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

collect_garbage_rarely()


@pytest.fixture(scope="session", autouse=True)
def no_added_seeds(tmp_path_factory):
    """Those that the developer has added would change every campaign."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FOLDFUZZ_SEEDS", str(tmp_path_factory.mktemp("no-seeds")))
        yield


@pytest.fixture(scope="session")
def llvm():
    return toolchain("22")


@pytest.fixture(scope="session")
def unstripped():
    """An installed LLVM 22 may be Debian's, which has no symbols."""
    if platform.machine() != "x86_64":
        pytest.skip("the tracer needs an x86-64 host")
    return toolchain(str(fetch("llvm-tools", 22, "")))


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "empty").mkdir()
    return tmp_path / "empty"


@pytest.fixture(scope="session")
def stocked(tmp_path_factory, llvm):
    """Findings of LLVM 22, as real triage stores them: a wasm miscompile, one of opt, a crash and a missed fold."""
    return thawed(tmp_path_factory.mktemp("stocked") / "findings.db", llvm)


@pytest.fixture
def db(stocked, tmp_path):
    return shutil.copy(stocked, tmp_path / "findings.db")
