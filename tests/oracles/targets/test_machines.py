"""What is particular to some of the machines: byte order, vector lengths, subnormals and missing emulators."""

import pickle
import subprocess
import sys

import pytest

from oracles.llvm.releases import toolchain
from oracles.machines.qemu import Qemu
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK, THOROUGH
from oracles.targets.table import BACK_ENDS, completed, implied_target, varied
from tests.support import function, spoiling_input, straight, wrapper

ORDERED = function(
    "define i64 @f(ptr %p, <4 x i16> %v, i64 %d) {\n%x = load <2 x i32>, ptr %p\nstore <4 x i16> %v, ptr %p\n"
    "%b = bitcast <2 x i32> %x to i64\n%r = srem i64 %b, %d\nret i64 %r\n}"
)
SVE = BACK_ENDS["aarch64-sve"]
VARIED = ("aarch64-sve", "aarch64-be", "arm", "ppc64le", "s390x", "i686")


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIED)
def test_each_variation_runs_code_that_depends_on_byte_order(llvm, name):
    target = BACK_ENDS[name]
    for variation in set(target.variations):
        assert examine_one(correctness_setup(llvm, name, varied(target, variation)), ORDERED, QUICK).kind == "tested"


@pytest.mark.parametrize(
    ("flags", "name"),
    [
        ("-mtriple=armebv7a-linux-gnueabihf -mattr=+neon", "arm"),
        ("-mtriple=arm64-linux-gnu", "aarch64"),
        ("-mtriple=aarch64_be-linux-gnu -global-isel", "aarch64-be"),
        ("-mtriple=aarch64-linux-gnu -mattr=+sve2", "aarch64-sve"),
        ("-mtriple=mips-linux-gnu", "other"),
    ],
)
def test_flags_imply_the_target_that_can_run_them(flags, name):
    assert implied_target(tuple(flags.split())) == name


def test_a_fault_that_shows_at_one_vector_length_is_seen(tmp_path):
    rule = r"s/(%\w+) = call i32 @llvm.vscale.i32\(\)/%real = call i32 @llvm.vscale.i32() \1 = and i32 %real, 3/"
    setup = correctness_setup(toolchain(str(wrapper(tmp_path, llc=spoiling_input(rule)))), SVE.name)
    verdict = examine_one(setup, straight("", "%r = call i32 @llvm.vscale.i32()", "i32"), THOROUGH)
    assert verdict.kind == "miscompile" and "registers of 512 bits" in verdict.detail


@pytest.mark.parametrize(
    ("flags", "attribute", "vscales"),
    [
        ("", "nounwind", (1, 2, 4)),
        ("-aarch64-sve-vector-bits-min=512", "nounwind", (4, 8, 16)),
        ("-aarch64-sve-vector-bits-max 256", "vscale_range(2,0)", (2,)),
        ("", "vscale_range(4)", (4,)),
        ("", "vscale_range(32,32)", ()),
    ],
)
def test_code_runs_only_at_the_lengths_that_it_was_promised(flags, attribute, vscales):
    assert SVE.scalable_vectors.permitted(tuple(flags.split()), (attribute,)) == vscales


def test_riscv_fills_agnostic_lanes_with_ones(tmp_path):
    """The wrong policy lets the machine overwrite the lanes that an insertion has to keep."""
    text = '$real "$@" -filetype=asm <$ir | sed "s/, tu,/, ta,/"'
    assemble = f"{text} | $(dirname $real)/llvm-mc -triple=riscv64 -mattr=+m,+f,+d,+v -target-abi=lp64d -filetype=obj"
    script = f'if grep -q "insertelement <4 x i32> %v" $ir; then {assemble}; else $real "$@" <$ir; fi'
    source = straight("<4 x i32> %v, i32 %a", "%r = insertelement <4 x i32> %v, i32 %a, i32 1", "<4 x i32>")
    setup = correctness_setup(toolchain(str(wrapper(tmp_path, llc=script))), "riscv64")
    assert "i32 -1" in examine_one(setup, source, QUICK).counterexample.got


def test_neon_may_take_a_subnormal_for_zero(llvm):
    source = straight("<2 x float> %a, <2 x float> %b", "%r = fcmp oge <2 x float> %a, %b", "<2 x i1>")
    assert examine_one(correctness_setup(llvm, "arm"), source, THOROUGH).kind == "tested"


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        *((name, ()) for name, target in BACK_ENDS.items() if target.machine and not target.flushes_subnormals),
        ("ppc64le", ("-mattr=-vsx",)),
    ],
)
def test_other_machines_start_in_a_mode_that_keeps_subnormals(llvm, name, flags):
    tiny = "splat (float 0x36A0000000000000)"
    lines = ("%zero = fsub <4 x float> %a, %a", f"%r = fadd <4 x float> %zero, {tiny}")
    source = straight("<4 x float> %a", *lines, "<4 x float>")
    setup = correctness_setup(llvm, name, varied(BACK_ENDS[name], flags))
    assert examine_one(setup, source, QUICK).kind == "tested"


def test_relaxed_simd_runs(llvm):
    flags = completed(BACK_ENDS["wasm32"], ("-mattr=+relaxed-simd",))
    lines = ("%c = icmp slt <4 x i32> %a, %b", "%r = select <4 x i1> %c, <4 x i32> %a, <4 x i32> splat (i32 9)")
    source = straight("<4 x i32> %a, <4 x i32> %b", *lines, "<4 x i32>")
    assert examine_one(correctness_setup(llvm, "wasm32", flags), source, QUICK).kind == "tested"


def test_an_emulator_that_cannot_be_had_is_named():
    assert "qemu-absent is missing" in Qemu("qemu-absent", "max").obstacle()


@pytest.mark.parametrize("name", BACK_ENDS)
def test_a_target_reaches_a_worker_unchanged(name):
    assert pickle.loads(pickle.dumps(BACK_ENDS[name])) == BACK_ENDS[name]


def test_wasm_still_traps_on_a_division_once_floating_point_has_loaded_gmpy2():
    """Each library sets a handler for SIGFPE, so it takes a process of its own."""
    script = """
import wasmtime
from oracles.machines.wasm import _engine
store = wasmtime.Store(_engine(False))
store.set_fuel(100)
import gmpy2
text = '(module (func (export "f") (param i32) (result i32) i32.const 1 local.get 0 i32.div_u))'
wasmtime.Instance(store, wasmtime.Module(store.engine, text), []).exports(store)["f"](store, 0)
"""
    assert "divide by zero" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr


@pytest.mark.slow
def test_what_qemu_takes_for_another_instruction_is_no_miscompile(llvm):
    """This shift becomes a `vpshlb`, whose first byte is also that of a `pop`."""
    shift = function(
        "define <16 x i8> @f(<16 x i8> %a, <16 x i8> %b) {\n%r = shl <16 x i8> %a, %b\nret <16 x i8> %r\n}"
    )
    setup = correctness_setup(llvm, "i686", varied(BACK_ENDS["i686"], ("-mcpu=bdver2",)))
    verdict = examine_one(setup, shift, THOROUGH)
    assert verdict.kind == "unknown" and "vpshlb" in verdict.detail


@pytest.mark.slow
def test_a_microcontroller_is_not_given_neon(llvm):
    own, named = (("-mcpu=cortex-m0",), ("-mtriple=thumbv6m-none-eabi", "-mcpu=cortex-m0"))
    assert "cannot have neon" in correctness_setup(llvm, "arm", varied(BACK_ENDS["arm"], own)).refusal()
    for flags in (named, ("-mcpu=cortex-a7",)):
        assert not correctness_setup(llvm, "arm", varied(BACK_ENDS["arm"], flags)).refusal()
    wide = function('define <4 x i64> @f(<4 x i64> %a) "target-cpu"="cortex-m0" {\nret <4 x i64> %a\n}')
    assert examine_one(correctness_setup(llvm, "arm"), wide, QUICK).kind == "tested"


def test_a_crash_after_llc_has_said_what_the_cpu_lacks_is_no_fault(llvm):
    halves = function("define <2 x half> @f(<2 x half> %a) {\nret <2 x half> %a\n}")
    verdict = examine_one(correctness_setup(llvm, "i686", ("-mtriple=i686--",)), halves, QUICK)
    assert verdict.kind == "unsupported" and "SSE disabled" in verdict.detail


def test_a_back_end_that_asks_for_an_extension_declines_the_function(llvm):
    reversal = straight("i8 %a", "%r = call i8 @llvm.bitreverse.i8(i8 %a)", "i8")
    verdict = examine_one(correctness_setup(llvm, "other", ("-mtriple=spirv32--",)), reversal, QUICK)
    assert verdict.kind == "unsupported" and "requirements" in verdict.detail
