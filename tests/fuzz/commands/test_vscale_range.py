"""clang gives RISC-V code a `vscale_range` that starts at 2, and lists every feature that the CPU lacks."""

import pytest

from tests.support import run_json

VSCALE = "define i64 @{name}() {attribute} {{\n  %n = call i64 @llvm.vscale.i64()\n  {rest}\n}}\n"
AT_LEAST_TWO = "%r = call i64 @llvm.umax.i64(i64 %n, i64 2)\n  ret i64 %r"


@pytest.mark.parametrize(
    ("attribute", "verdict", "said"),
    [
        ("vscale_range(2,1024)", "tested", "vscale 2 and 4"),
        ("vscale_range(4)", "tested", "vscale 4;"),
        ("vscale_range(1,16)", "miscompile", ""),
        ("vscale_range(8,8)", "unsupported", "vscale_range"),
    ],
)
def test_a_pair_is_judged_within_its_range(attribute, verdict, said):
    source = VSCALE.format(name="src", attribute=attribute, rest=AT_LEAST_TWO)
    target = VSCALE.format(name="tgt", attribute=attribute, rest="ret i64 %n")
    status = {"tested": 0, "miscompile": 1, "unsupported": 3}[verdict]
    (result,) = run_json("fuzz", "verify", "-", given=source + target, status=status)
    assert result["verdict"] == verdict and said in result["detail"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("features", "cpu"), [('"target-features"="+m,+f,+d,+v,-zvl65536b"', ""), ("", "-mcpu=sifive-x280")]
)
def test_riscv_code_runs_at_the_lengths_that_its_cpu_has(features, cpu):
    text = VSCALE.format(name="f", attribute=f"vscale_range(2,1024) {features}", rest=AT_LEAST_TWO)
    words = ("--llvm", 22, "--target", "riscv64", f"--flags=-O2 {cpu}")
    assert [each["verdict"] for each in run_json("fuzz", "check", "-", *words, given=text)] == ["tested"]
