import pytest

import corpus
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup, examine, examine_one
from oracles.setup import QUICK
from oracles.targets.flags import caller_flags
from oracles.targets.table import BACK_ENDS, completed
from tests.support import function, spoiling_input, straight, wrapper

CASE = straight("i1 %c, i32 %a, i32 %b", "%r = select i1 %c, i32 %a, i32 %b", "i32")


@pytest.mark.parametrize(
    ("target", "flags", "cause"),
    [
        ("aarch64", "-mtriple=aarch64_be-linux-gnu", "aarch64_be"),
        ("aarch64", "-mtriple powerpc64-linux-gnu", "powerpc64"),
        ("aarch64", "-march=arm", "arm"),
        ("riscv64", "-mtriple=riscv32", "riscv32"),
        ("x86-64", "-mtriple=x86_64-linux-gnux32", "gnux32"),
        ("wasm32", "-mtriple=wasm64-unknown-unknown", "wasm64"),
    ],
)
def test_code_for_another_machine_is_compiled_but_not_judged(llvm, target, flags, cause):
    verdict = examine_one(correctness_setup(llvm, target, tuple(flags.split())), CASE, QUICK)
    assert verdict.kind == "unknown" and verdict.not_run and cause in verdict.detail


def test_another_name_for_the_same_machine_still_runs(llvm):
    assert examine_one(correctness_setup(llvm, "aarch64", ("-mtriple=arm64-linux-gnu",)), CASE, QUICK).kind == "tested"


@pytest.mark.parametrize(
    ("target", "flags", "kind"),
    [
        ("aarch64", "-mattr=+v8.5a", "tested"),
        ("riscv64", "-mcpu=sifive-x280", "tested"),
        ("riscv64", "-mattr=+zvl256b", "tested"),
        ("x86-64", "-mcpu=skylake-avx512", "tested"),
        ("arm", "-mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve", "tested"),
        ("aarch64", "-mattr=+cssc", "unknown"),
    ],
)
def test_code_runs_unless_it_has_an_instruction_that_the_machine_lacks(llvm, target, flags, kind):
    lanes = straight("<16 x i32> %a, <16 x i32> %b", "%r = mul <16 x i32> %a, %b", "<16 x i32>")
    larger = straight("i32 %a, i32 %b", "%r = call i32 @llvm.smax.i32(i32 %a, i32 %b)", "i32")
    setup = correctness_setup(llvm, target, completed(BACK_ENDS[target], tuple(flags.split())))
    assert examine_one(setup, lanes, QUICK).kind == "tested"
    assert examine_one(setup, larger, QUICK).kind == kind


def test_an_encoding_that_means_something_else_on_the_machine_makes_no_finding(llvm):
    setup = correctness_setup(llvm, "riscv64", ("-mtriple=riscv64-linux-gnu", "-mattr=+m,+zfinx"))
    verdict = examine_one(setup, straight("float %a, float %b", "%r = fmul float %a, %b", "float"), QUICK)
    assert verdict.kind == "unknown" and "trivial" in verdict.detail


def test_an_opcode_that_the_wasm_engine_lacks_is_no_invalid_module(llvm):
    setup = correctness_setup(llvm, "wasm32", completed(BACK_ENDS["wasm32"], ("-mattr=+fp16",)))
    verdict = examine_one(setup, straight("<8 x half> %a", "%r = fadd <8 x half> %a, %a", "<8 x half>"), QUICK)
    assert verdict.kind == "unknown" and "cannot decode" in verdict.detail


def test_a_cpu_that_cannot_have_the_triple_is_refused_and_no_crash(llvm):
    assert "64-bit" in correctness_setup(llvm, "x86-64", ("-mtriple=x86_64-linux-gnu", "-mcpu=i386")).refusal()


def with_further_flags(tmp_path, target, flags):
    """A toolchain whose `llc` gets flags that foldfuzz does not see."""
    return correctness_setup(toolchain(str(wrapper(tmp_path, llc=f'$real "$@" {flags} <$ir'))), target)


@pytest.mark.parametrize(
    ("target", "hidden", "cause"),
    [
        ("aarch64", "-mtriple=aarch64_be-linux-gnu", "big-endian AARCH64"),
        ("aarch64", "-mtriple=powerpc64le-linux-gnu", "PPC64"),
        ("aarch64", "-mtriple=arm64-apple-darwin", "neither an ELF"),
        ("x86-64", "-mtriple=x86_64-linux-gnux32", "32-bit"),
        ("aarch64", "-mattr=+cssc", "cannot decode"),
    ],
)
def test_what_llc_emitted_counts_more_than_what_it_was_asked(tmp_path, target, hidden, cause):
    source = straight("i32 %a, i32 %b", "%r = call i32 @llvm.smax.i32(i32 %a, i32 %b)", "i32")
    verdict = examine_one(with_further_flags(tmp_path, target, hidden), source, QUICK)
    assert verdict.kind == "unknown" and cause in verdict.detail


@pytest.mark.parametrize("target", ["x86-64", "aarch64", "riscv64"])
def test_a_deliberate_trap_is_still_a_miscompile(tmp_path, target):
    trapping = wrapper(tmp_path, llc=spoiling_input(r"s/%\w+ = select i1/call void @llvm.trap() &/"))
    assert examine_one(correctness_setup(toolchain(str(trapping)), target), CASE, QUICK).symptom.traps


@pytest.mark.slow
@pytest.mark.parametrize("release", ["16", "22"])
def test_flags_that_break_trivial_functions_make_no_finding(release):
    """On 22 the module is invalid, and on 16 `llc` crashes while it writes it."""
    flags = completed(BACK_ENDS["wasm32"], ("-wasm-keep-registers",))
    division = straight("i128 %a, i128 %b", "%r = udiv i128 %a, %b", "i128")
    verdict = examine_one(correctness_setup(toolchain(release), "wasm32", flags), division, QUICK)
    assert verdict.kind == "unknown" and "-wasm-keep-registers" in verdict.detail


def test_a_crash_that_needs_no_object_file_is_seen_under_such_flags(llvm):
    crashing = function((corpus.ROOT / "known-bugs" / "wasm-const-mask.ll").read_text())
    setup = correctness_setup(llvm, "wasm32", completed(BACK_ENDS["wasm32"], ("-wasm-keep-registers",)))
    assert examine_one(setup, crashing, QUICK).kind == "crash"


@pytest.mark.parametrize(
    ("target", "features", "kind"),
    [("riscv64", "+zicond", "unknown"), ("riscv64", "+zbb", "tested"), ("aarch64", "+zicond", "tested")],
)
def test_a_functions_own_features_count_on_the_back_end_that_knows_them(llvm, target, features, kind):
    source = CASE._replace(attributes=(f'"target-features"="{features}"',))
    verdict = examine_one(correctness_setup(llvm, target), source, QUICK)
    assert verdict.kind == kind and ("cannot decode" in verdict.detail) == (kind == "unknown")


def test_a_caller_passes_arguments_as_the_functions_features_demand(llvm):
    source = function('define <4 x i32> @f(<4 x i32> %a, <4 x i32> %b) "target-features"="-sse" { ret <4 x i32> %b }')
    assert examine_one(correctness_setup(llvm, "x86-64"), source, QUICK).kind == "tested"


@pytest.mark.parametrize("count", [1, 40], ids=["alone", "shared callers"])
def test_a_caller_follows_any_flag_that_changes_how_calls_are_made(llvm, count):
    """With -tailcallopt a fastcc function pops its own arguments."""
    source = function("define fastcc i8 @f(i8 %a, i8 %b, i8 %c) { ret i8 %c }")
    setup = correctness_setup(llvm, "i686", completed(BACK_ENDS["i686"], ("-tailcallopt",)))
    assert {verdict.kind for verdict in examine(setup, [source] * count, QUICK)} == {"tested"}


def test_a_caller_has_a_plain_level_and_the_usual_selector():
    flags = ("-mtriple", "aarch64", "-O3", "-global-isel", "-global-isel-abort", "0", "-verify-machineinstrs", "-x=1")
    assert caller_flags(flags) == ("-mtriple", "aarch64", "-x=1", "-O1")
