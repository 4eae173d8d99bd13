"""Which plainer flags are tried."""

from oracles.registry import correctness_setup
from triage.reduce.flags import plainer_setups

MIPS = ("-mtriple=mips64el-linux-gnuabi64", "-mcpu=mips64r5")


def test_another_architecture_keeps_its_cpu_for_as_long_as_it_has_features(llvm):
    def plainer(*flags):
        return {each.flags for each in plainer_setups(correctness_setup(llvm, "other", flags))} - {flags}

    assert plainer(*MIPS, "-mattr=+msa") == {MIPS}
    assert plainer(*MIPS) == {MIPS[:1]}
