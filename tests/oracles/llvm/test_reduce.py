import pytest

import corpus
from oracles.llvm.reduce import llvm_reduce
from oracles.llvm.releases import companion, toolchain

HANGS_16 = (corpus.ROOT / "known-bugs" / "opt-nested-select-hang.ll").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("release", ["11", "14", "16", "22"])
def test_each_release_reduces_even_a_case_on_which_its_own_optimizer_hangs(release):
    def is_interesting(text):
        return all(each in text for each in ("i16 %x, 1", "i16 %x, 0", "%one, i16 0, i16 511", "i16 %inner, i16 0", "ashr i16 %outer, 1", "ret i16 %r"))  # fmt: skip

    text = HANGS_16.replace("  %r =", "  fence acquire\n  %r =")
    reduced = llvm_reduce(companion(toolchain(release), "llvm-reduce"), text, is_interesting, seconds=20)
    assert is_interesting(reduced) and "fence" not in reduced
