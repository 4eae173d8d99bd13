import platform
import shutil

import pytest
from hypothesis import settings

from oracles.llvm.fetch import fetch
from oracles.llvm.releases import toolchain
from tests.support import NARROW_LSHR, run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

FAULTS = """
define <2 x i1> @poisoned(<2 x i1> %a) {
  %r = call <2 x i1> @llvm.fshl.v2i1(<2 x i1> zeroinitializer, <2 x i1> %a, <2 x i1> <i1 false, i1 poison>)
  ret <2 x i1> %r
}
"""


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
def stocked(tmp_path_factory):
    """Real findings of LLVM 22: a wasm miscompile, one of opt, a crash and a missed fold."""
    folder = tmp_path_factory.mktemp("stocked")
    (folder / "opt.ll").write_text(FAULTS)
    (folder / "crash.ll").write_text(
        "define i32 @f(<32 x i16> %a, <32 x i16> %b) {\n%c = icmp eq <32 x i16> %a, %b\n"
        "%r = bitcast <32 x i1> %c to i32\nret i32 %r\n}"
    )
    missed = NARROW_LSHR.parent.parent / "patterns" / "extract-bitcast-splat.ll"
    for file, target in (
        (NARROW_LSHR, "wasm32"),
        (folder / "opt.ll", "opt"),
        (folder / "crash.ll", "wasm32"),
        (missed, "opt"),
    ):
        run("fuzz", "check", file, "--llvm", 22, "--target", target, "--db", folder / "findings.db", status=1)
    return folder / "findings.db"


@pytest.fixture
def db(stocked, tmp_path):
    return shutil.copy(stocked, tmp_path / "findings.db")
