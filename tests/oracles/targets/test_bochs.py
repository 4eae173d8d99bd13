"""Bochs as a machine for x86-64: its traps, its repairs, its audit, and when code leaves the host for it."""

import platform
import struct
from contextlib import contextmanager

import pytest

from oracles.harness.program import compiled, program_of
from oracles.machines import bochs, bochs_audit, linux
from oracles.machines.base import ILLEGAL_INSTRUCTION, TIMEOUT, Job, Trap
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK
from tests.support import function

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="x86-64 code runs only on such a host")

SKYLAKE = ("-mtriple=x86_64-linux-gnu", "-O2", "-mcpu=skylake-avx512")
DOUBLING = "vpbroadcastq (%rsi), %zmm17; vpaddq %zmm17, %zmm17, %zmm0; vmovq %xmm0, (%rsi)"
INCREMENT = "incq (%rsi)"


@contextmanager
def program_with(llvm, *cases):
    """Each case is assembly that has the address of its record in %rsi."""
    code = "".join(f'module asm "case{number}: {text}; ret"\n' for number, text in enumerate(cases))
    table = "; ".join(f".quad case{number}, 0" for number in range(len(cases)))
    setup = correctness_setup(llvm, "x86-64")
    text = f'{code}module asm ".data; .globl cases; cases: {table}; .text"'
    with program_of(setup, [compiled(llvm, setup.flags, text, 10)]) as made:
        yield made.path


def words(*values):
    return struct.pack(f"<{len(values)}Q", *values)


def jobs_for(*cases):
    return [Job(case, 8, words(21)) for case in cases]


@pytest.fixture
def old_host(monkeypatch):
    flags = frozenset(flag for flag in bochs.host_flags() if "avx512" not in flag)
    monkeypatch.setattr(bochs, "host_flags", lambda: flags)


@pytest.fixture
def host_runs(monkeypatch):
    """The host refuses case 1, whatever its CPU. This lists how many jobs it was given each time."""
    counts = []

    def run_process(_, jobs):
        counts.append(len(jobs))
        return iter([ILLEGAL_INSTRUCTION if job.case == 1 else b"host" for job in jobs])

    monkeypatch.setattr(linux, "run_process", run_process)
    return counts


def test_every_record_of_a_large_job_is_run(llvm):
    values = range(100_000)
    with program_with(llvm, DOUBLING, INCREMENT) as path:
        answers = list(bochs.load(path)([Job(0, 8, words(*values)), Job(1, 11, words(1) + b"odd")]))
    assert answers == [words(*(2 * each for each in values)), words(2) + b"odd"]


def test_traps_are_those_of_linux_and_later_jobs_still_run(llvm):
    past_the_guard = "xorl %edi, %edi; movl $8, %edx; call move_in; movb 8(%rax), %al"
    cases = {
        "movq 0, %rax": "SIGSEGV",
        past_the_guard: "SIGSEGV",
        "movb $0, case0(%rip)": "SIGSEGV",
        "jmp *%rsi": "SIGSEGV",
        "movaps 1(%rsi), %xmm0": "SIGSEGV",
        "1: call 1b": "SIGSEGV",
        "xorl %ecx, %ecx; divl %ecx": "SIGFPE",
        "std; ud2": "SIGILL",
        "int3": "SIGTRAP",
    }
    jobs = jobs_for(*range(len(cases) + 1))
    with program_with(llvm, *cases, past_the_guard.replace("8(", "7(")) as path:
        on_host = list(linux.run_process([str(path)], jobs))
        assert list(bochs.load(path)(jobs)) == on_host == [*map(Trap, cases.values()), words(21)]


def test_endless_code_times_out(llvm):
    with program_with(llvm, "1: jmp 1b", INCREMENT) as path:
        assert list(bochs.load(path)(jobs_for(1, 0, 1))) == [words(22), TIMEOUT, words(22)]


def test_a_job_that_kills_bochs_costs_no_other_its_answer(monkeypatch):
    monkeypatch.setattr(bochs, "_boot", lambda _, jobs: [] if any(job.case for job in jobs) else [b"ran"] * len(jobs))
    answers = bochs.run(bochs.Executable(0, ()), jobs_for(0, 0, 0, 1, 0))
    assert list(answers) == [b"ran", b"ran", b"ran", ILLEGAL_INSTRUCTION, b"ran"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("kmovw (%rsi), %k2; kshiftlw $15, %k2, %k5; kmovq %k5, (%rsi)", 0x8000),
        ("kxnorw %k0, %k0, %k1; kshiftrw $15, %k1, %k3; kshiftlw $15, %k3, %k3; kmovq %k3, (%rsi)", 0x8000),
        (
            "movabsq $0x0102040810204080, %rax; vmovq %rax, %xmm1; vmovq (%rsi), %xmm0;"
            "vgf2p8affineqb $0, %xmm1, %xmm0, %xmm0; vmovq %xmm0, (%rsi)",
            21,
        ),
    ],
)
def test_repaired_instructions_follow_the_manual(llvm, code, expected):
    with program_with(llvm, code) as path:
        assert list(bochs.load(path)(jobs_for(0))) == [words(expected)]


def test_only_an_instruction_that_the_host_lacks_needs_the_emulator(llvm, old_host):
    objects = [compiled(llvm, SKYLAKE, f'module asm "{code}"', 10) for code in (DOUBLING, INCREMENT, "ud2")]
    assert list(map(bochs.needs_emulator, objects)) == [True, False, False]


def test_a_program_moves_to_bochs_once(llvm, old_host, host_runs):
    with program_with(llvm, INCREMENT, DOUBLING) as path:
        runner = linux.NATIVE.load(path, False)
        assert list(runner(jobs_for(0, 1, 0))) == [b"host", words(42), words(22)]
        assert list(runner(jobs_for(0))) == [words(22)]
    assert host_runs == [3]


@pytest.mark.parametrize(("code", "installed"), [("ud2", True), (DOUBLING, False)])
def test_a_program_that_bochs_cannot_help_stays_on_the_host(llvm, old_host, host_runs, monkeypatch, code, installed):
    monkeypatch.setattr(bochs, "is_usable", lambda: installed)
    with program_with(llvm, INCREMENT, code) as path:
        assert list(linux.NATIVE.load(path, False)(jobs_for(1, 0))) == [ILLEGAL_INSTRUCTION, b"host"]


def test_avx512_code_is_judged_on_any_host(llvm):
    source = function(
        "define <16 x i1> @f(<16 x i32> %a, <16 x i32> %b, <16 x i1> %c) {\n"
        "%less = icmp ult <16 x i32> %a, %b\n%r = xor <16 x i1> %less, %c\nret <16 x i1> %r\n}"
    )
    assert examine_one(correctness_setup(llvm, "x86-64", SKYLAKE), source, QUICK).kind == "tested"


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("vpsrlq %xmm1, %ymm0, %ymm0", "vpsrlq $63, %ymm0, %ymm0"),
        ("vcvttsd2usi %xmm0, %r8", "vcvttsd2usi %xmm0, %r8d"),
        ("vpexpandd (%rdi), %ymm0 {%k1} {z}", "vpexpandd %ymm1, %ymm0 {%k1} {z}"),
        ("vgf2p8affineqb $0, %xmm2, %xmm1, %xmm0 {%k1}", "vgf2p8affineqb $0, %xmm2, %xmm1, %xmm0"),
        ("vpinsrb $1, 3(%rdi), %xmm16, %xmm16", "vpinsrb $1, 3(%rdi), %xmm15, %xmm15"),
        ("vmovddup 8(%rip), %xmm20", "vmovddup 8(%rip), %ymm20"),
    ],
)
def test_the_audit_names_only_the_faulty_forms(llvm, old_host, monkeypatch, wrong, right):
    monkeypatch.setattr(bochs_audit, "_failing", lambda: frozenset(bochs_audit._PROBES))
    for line, expected in ((wrong, wrong.split()[:1]), (right, [])):
        code = compiled(llvm, SKYLAKE, f'module asm "{DOUBLING}; {line}"', 10)
        assert bochs_audit.miscomputed(f"  {line}\n  retq") == bochs_audit.miscomputed_in(code) == expected


def test_the_audit_spares_code_that_stays_on_the_host(llvm):
    assert bochs_audit.miscomputed_in(compiled(llvm, SKYLAKE, 'module asm "psrlq %xmm1, %xmm0"', 10)) == []


def test_bochs_decodes_every_probe():
    assert ILLEGAL_INSTRUCTION not in bochs.run_probes([probe.code for probe in bochs_audit._PROBES])
