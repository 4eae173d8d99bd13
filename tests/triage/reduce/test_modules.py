from dataclasses import replace

import pytest

from oracles.llvm.releases import toolchain
from oracles.modules.examine import try_module
from oracles.oracle import Oracle
from oracles.registry import correctness_setup
from tests.support import on_seeing, wrapper
from triage.investigate import investigate
from triage.store import pending
from triage.store.database import opened, transaction

FENCED = "define void @fenced() {\n  fence acquire\n  ret void\n}\n"
WIDE_MASK = """define i32 @mask(<32 x i16> %a, <32 x i16> %b) {
  fence acquire
  %c = icmp eq <32 x i16> %a, %b
  %r = bitcast <32 x i1> %c to i32
  ret i32 %r
}
"""


def test_a_pending_module_outlives_its_run_and_is_compared_with_the_baseline(tmp_path, llvm):
    broken = toolchain(str(wrapper(tmp_path / "llvm", llc=on_seeing("fence acquire", "kill -SEGV $$"))))
    failure = replace(try_module(correctness_setup(broken, "aarch64"), FENCED).failures["fenced"], baseline=llvm)
    with opened(tmp_path / "f.db", create=True) as database:
        with transaction(database):
            pending.add(database, pending.Pending(failure, pending.Cluster.of(failure, not_in_baseline=False)))
        pending.release(database)
        (adopted,) = pending.adopt(database)
    finding = investigate(adopted.failure).finding
    assert finding.oracle is Oracle.WHOLE_MODULE and finding.not_in_baseline == llvm.version
    assert finding.title == "aarch64 crashes on fence: SIGSEGV" and "@f()" in finding.ir


@pytest.mark.slow
def test_a_module_that_reduces_to_a_readable_function_becomes_an_ordinary_finding(llvm):
    finding = investigate(try_module(correctness_setup(llvm, "wasm32"), WIDE_MASK).failures["mask"]).finding
    assert finding.oracle is Oracle.EXECUTION and "fence" not in finding.ir
