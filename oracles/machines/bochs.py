"""Run an x86-64 Linux program in Bochs, which emulates AVX-512. The ROM in `bochs.s` stands in for the kernel."""

import io
import shutil
import struct
import tempfile
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, partial
from importlib.resources import files
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from oracles.errors import ToolError
from oracles.llvm import process, releases
from oracles.llvm.assembly import assemble_for_x86_64
from oracles.machines.base import ILLEGAL_INSTRUCTION, TIMEOUT, Job, Runner, Trap
from oracles.machines.bochs_repairs import Fault, repaired
from oracles.machines.x86_code import code_sections, instructions_in

_PAGE, _LARGE_PAGE, _MEBIBYTE, _GIBIBYTE = 1 << 12, 1 << 21, 1 << 20, 1 << 30
# The program and its stack lie below the image that Bochs loads. That has the ROM's variables and stack, the page
# tables, the program's contents, and a slot for each job.
_IMAGE = 128 * _MEBIBYTE
_STACK = range(_IMAGE - 8 * _MEBIBYTE, _IMAGE)
_TOP_TABLE, _GIBIBYTE_TABLE, _LOW_DIRECTORY, _HIGH_DIRECTORY, _PAGE_TABLE = (_IMAGE + n * _PAGE for n in range(1, 6))
_CONTENTS = _PAGE_TABLE + 8 * _IMAGE // _PAGE
# These are bits of an entry in a page table, and then of a segment's flags in ELF.
_PRESENT, _WRITABLE, _USER, _LARGE, _NO_EXECUTE = 1, 2, 4, 128, 1 << 63
_MAY_EXECUTE, _MAY_WRITE = 1, 2

# A slot has its own size, a limit on steps and a status, and then the framed job.
_SLOT = struct.Struct("<3I")
_FRAME_BYTES = len(Job(0, 1, b"").framed())
# A status is the vector of an exception, or one of these.
_TIMER, _RETURNED, _EXITED, _WAITING = range(32, 36)
_TRAPS = {
    **dict.fromkeys((0, 16, 19), Trap("SIGFPE")),
    **dict.fromkeys((1, 3), Trap("SIGTRAP")),
    **dict.fromkeys((11, 12, 17), Trap("SIGBUS")),
    6: ILLEGAL_INSTRUCTION,
    _TIMER: TIMEOUT,
    _EXITED: Trap("exit"),
}
_OTHER_TRAP = Trap("SIGSEGV")

_ROM_SYMBOLS = {
    "ROM": 0xFFFF0000,
    "IMAGE": _IMAGE,
    "IMAGE_END": _IMAGE,
    "ENTRY": _IMAGE + 4,
    "SLOT": _IMAGE + 8,
    "CONSUMED": _IMAGE + 12,
    "SAVED_STACK": _IMAGE + 16,
    "KERNEL_STACK": _TOP_TABLE,
    "TOP_TABLE": _TOP_TABLE,
    "PAGE_TABLE": _PAGE_TABLE,
    # Linux too leaves some bytes above the first frame.
    "USER_STACK": _STACK.stop - _PAGE,
    "SLOT_SIZE": 0,
    "SLOT_STEPS": 4,
    "SLOT_STATUS": 8,
    "SLOT_JOB": _SLOT.size,
    "SLOT_RECORDS": _SLOT.size + _FRAME_BYTES,
    "TIMER": _TIMER,
    "RETURNED": _RETURNED,
    "EXITED": _EXITED,
}

# Debian builds no `nogui` display. `term` draws on a pseudo-terminal of its own, and needs nothing of ours.
_SETTINGS = """
display_library: term
romimage: file="{folder}/rom"
vgaromimage: file=/dev/null
optramimage1: file="{folder}/image", address={image:#x}
megs: {megabytes}
cpu: model=tigerlake, ips=1000000000, reset_on_triple_fault=0
magic_break: enabled=1
pci: enabled=0
plugin_ctrl: biosdev=0, gameport=0, iodebug=0, parallel=0, serial=0, speaker=0
sound: driver=dummy
info: action=ignore
error: action=ignore
panic: action=fatal
"""
_DEBUGGER_COMMANDS = 'continue\nwritemem "{folder}/slots" {start:#x} {size}\nquit\n'
# The ROM counts steps, so this only ends a Bochs that is stuck. It is far below the measured 70 million a second.
_LEAST_STEPS_A_SECOND = 2_000_000
# One run takes about this many bytes of records, which keeps Bochs well under the limit on a tool's memory.
_MOST_BYTES = 64 * _MEBIBYTE

# It reads a job with one record of 8 bytes, runs the probe that the job names, and writes %rax as the record.
_PROBING = """
next: leaq job(%rip), %rsi; movl $20, %edx; movl $0, %eax; syscall
{cases}
answer: movq %rax, job(%rip); leaq job(%rip), %rsi; movl $8, %edx; movl $1, %eax; syscall; jmp next
job: .fill 128
.balign 4096
unmapped:
"""

# Each extension of the emulated CPU that a host may lack, by its names in iced-x86 and in /proc/cpuinfo.
_EXTENSIONS = {
    **{name: name.lower() for name in ("SSSE3", "SSE4_1", "SSE4_2", "POPCNT", "AES", "PCLMULQDQ", "MOVBE", "ADX")},
    **{name: name.lower() for name in ("AVX", "AVX2", "F16C", "FMA", "BMI1", "BMI2", "GFNI", "VAES", "VPCLMULQDQ")},
    **{f"AVX512{name}": f"avx512{name.lower()}" for name in ("F", "VL", "BW", "DQ", "CD")},
    **{f"AVX512_{name}": f"avx512_{name.lower()}" for name in ("VBMI2", "VNNI", "BITALG", "VPOPCNTDQ", "VP2INTERSECT")},
    "AVX512_VBMI": "avx512vbmi",
    "AVX512_IFMA": "avx512ifma",
    "SSE3": "pni",
    "SHA": "sha_ni",
}


class Segment(NamedTuple):
    """A part of a program's memory. What `contents` leaves of its `size` is zero."""

    address: int
    size: int
    contents: bytes
    writable: bool
    executable: bool


class Executable(NamedTuple):
    entry: int
    segments: tuple[Segment, ...]

    @staticmethod
    def of_elf(program: bytes) -> "Executable":
        from elftools.elf.elffile import ELFFile

        elf = ELFFile(io.BytesIO(program))
        segments = (
            Segment(
                each["p_vaddr"],
                each["p_memsz"],
                each.data(),
                writable=bool(each["p_flags"] & _MAY_WRITE),
                executable=bool(each["p_flags"] & _MAY_EXECUTE),
            )
            for each in elf.iter_segments("PT_LOAD")
        )
        return Executable(elf["e_entry"], tuple(segments))

    @staticmethod
    def of_assembly(text: str) -> "Executable":
        """The text starts at its first line, and may write to itself. It must need no linker."""
        code = _assembled(text)
        return Executable(_LARGE_PAGE, (Segment(_LARGE_PAGE, len(code), code, writable=True, executable=True),))


@cache
def host_flags() -> frozenset[str]:
    """The features of this host's CPU, as Linux names them."""
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return frozenset(next((line.partition(":")[2].split() for line in lines if line.startswith("flags")), ()))


def needs_emulator(program_or_object: bytes) -> bool:
    """Whether an x86-64 ELF file has an instruction that this host's CPU lacks and that Bochs has."""
    from iced_x86 import CpuidFeature

    lacking = {getattr(CpuidFeature, name) for name, flag in _EXTENSIONS.items() if flag not in host_flags()}
    return any(not lacking.isdisjoint(each.cpuid_features()) for each in instructions_in(program_or_object))


def is_usable() -> bool:
    """Whether Bochs is installed, with the debugger, the display and the CPU that Debian's has."""
    return _faults() is not None


def load(program: Path) -> Runner:
    return partial(run, _with_repairs(Executable.of_elf(program.read_bytes())))


def _with_repairs(program: Executable) -> Executable:
    """The program, rewritten to avoid those faults of this Bochs that can be avoided."""
    spare = (max(each.address + each.size for each in program.segments) // _PAGE + 1) * _PAGE
    segments, detours = [], b""
    for segment in program.segments:
        if segment.executable:
            code, more = repaired(segment.contents, segment.address, spare + len(detours), _faults() or frozenset())
            segment, detours = segment._replace(contents=code), detours + more
        segments.append(segment)
    segments.append(Segment(spare, len(detours), detours, writable=False, executable=True))
    return Executable(program.entry, tuple(segments))


def run_probes(probes: Sequence[str]) -> list[int | Trap]:
    """What each piece of assembly leaves in %rax, with no repairs. Mapped memory ends at the label `unmapped`."""
    cases = (f"cmpl ${case}, job(%rip); jne 1f; {probe}; jmp answer; 1:" for case, probe in enumerate(probes))
    program = Executable.of_assembly(_PROBING.format(cases="\n".join(cases)))
    answers = run(program, [Job(case, 8, bytes(8)) for case in range(len(probes))])
    return [each if isinstance(each, Trap) else int.from_bytes(each, "little") for each in answers]


@cache
def _faults() -> frozenset[Fault] | None:
    """The faults of this Bochs that have a repair, or None if it cannot be used."""
    if not shutil.which("bochs"):
        return None
    try:
        answers = dict(zip(Fault, run_probes([fault.value for fault in Fault]), strict=True))
    except ToolError:
        return None
    if any(isinstance(answer, Trap) for answer in answers.values()):
        return None
    return frozenset(fault for fault, answer in answers.items() if answer != 1)


def run(program: Executable, jobs: Sequence[Job]) -> Iterator[bytes | Trap]:
    """Run the jobs in Bochs. One that Bochs itself cannot get through counts as an illegal instruction."""
    if any(each.address + each.size >= _STACK.start for each in program.segments):
        yield from [ILLEGAL_INSTRUCTION] * len(jobs)
        return
    most = len(jobs)
    while jobs:
        fitting = bisect_left(list(accumulate(len(job.records) for job in jobs[:most])), _MOST_BYTES)
        taken = jobs[: max(fitting, 1)]
        answers = _boot(program, taken)
        if not answers and len(taken) > 1:  # A Bochs that dies saves nothing, so the job is found by halving.
            most = len(taken) // 2
            continue
        if not answers:
            answers, most = [ILLEGAL_INSTRUCTION], len(jobs)
        yield from answers
        jobs = jobs[len(answers) :]


def _boot(program: Executable, jobs: Sequence[Job]) -> list[bytes | Trap]:
    """Start Bochs once, and give the answers to as many of the jobs as it got to."""
    memory = _tables_and_contents(program)
    slots = b"".join(map(_slot, jobs)) + _SLOT.pack(0, 0, _WAITING)
    start = _TOP_TABLE + len(memory)
    end = start + len(slots)
    variables = struct.pack("<3I", end, program.entry, start).ljust(_PAGE, b"\0")
    with tempfile.TemporaryDirectory(prefix="bochs-") as name:
        folder = Path(name)
        (folder / "rom").write_bytes(_rom())
        (folder / "image").write_bytes(variables + memory + slots)
        (folder / "settings").write_text(_SETTINGS.format(folder=folder, image=_IMAGE, megabytes=end // _MEBIBYTE + 2))
        commands = _DEBUGGER_COMMANDS.format(folder=folder, start=start, size=len(slots))
        seconds = sum(map(_steps, jobs)) / _LEAST_STEPS_A_SECOND
        process.run(["bochs", "-q", "-f", str(folder / "settings")], commands.encode(), seconds, {"TERM": "dumb"})
        saved = (folder / "slots").read_bytes() if (folder / "slots").exists() else b""
    return list(_answers(saved, jobs)) if len(saved) == len(slots) else []


def _steps(job: Job) -> int:
    """The timer has 32 bits."""
    return min(job.step_limit, 2**32 - 1)


def _slot(job: Job) -> bytes:
    framed = job.framed()
    return _SLOT.pack(_SLOT.size + len(framed), _steps(job), _WAITING) + framed


def _answers(slots: bytes, jobs: Sequence[Job]) -> Iterator[bytes | Trap]:
    end = 0
    for job in jobs:
        size, _, status = _SLOT.unpack_from(slots, end)
        if status == _WAITING:
            return
        end += size
        yield slots[end - len(job.records) : end] if status == _RETURNED else _TRAPS.get(status, _OTHER_TRAP)


def _tables_and_contents(program: Executable) -> bytes:
    """The page tables, and then each page of the program that is not all zero. Other pages map to themselves."""
    table = array("Q", [0]) * (_IMAGE // _PAGE)
    contents = b""
    for segment in (*program.segments, Segment(_STACK.start, len(_STACK), b"", writable=True, executable=False)):
        first, offset = divmod(segment.address, _PAGE)
        filled = bytes(offset) + segment.contents
        filled += bytes(-len(filled) % _PAGE)
        stored = range(_CONTENTS + len(contents), _CONTENTS + len(contents) + len(filled), _PAGE)
        frames = [*stored, *range(first * _PAGE + len(filled), segment.address + segment.size, _PAGE)]
        rights = _PRESENT | _USER | (_WRITABLE if segment.writable else 0) | (0 if segment.executable else _NO_EXECUTE)
        table[first : first + len(frames)] = array("Q", [frame | rights for frame in frames])
        contents += filled
    return _upper_tables() + table.tobytes() + contents


@cache
def _upper_tables() -> bytes:
    """The tables above the program's. Only the ROM may use the image, and the last gibibyte, which has the APIC."""
    any_access, rom_only = _PRESENT | _WRITABLE | _USER, _PRESENT | _WRITABLE | _LARGE
    tables = (
        [_GIBIBYTE_TABLE | any_access],
        [_LOW_DIRECTORY | any_access, 0, 0, _HIGH_DIRECTORY | any_access],
        [address | any_access for address in range(_PAGE_TABLE, _CONTENTS, _PAGE)]
        + [address | rom_only for address in range(_IMAGE, _GIBIBYTE, _LARGE_PAGE)],
        [address | rom_only for address in range(3 * _GIBIBYTE, 4 * _GIBIBYTE, _LARGE_PAGE)],
    )
    return b"".join(array("Q", entries).tobytes().ljust(_PAGE, b"\0") for entries in tables)


@cache
def _rom() -> bytes:
    symbols = "".join(f".set {name}, {value}\n" for name, value in _ROM_SYMBOLS.items())
    return _assembled(symbols + files(__package__).joinpath("bochs.s").read_text())


def _assembled(text: str) -> bytes:
    """The machine code for some assembly, from the newest `llc` at hand."""
    at_hand = releases.at_hand()
    llc = releases.toolchain(str(max(at_hand)) if at_hand else None).llc
    finished = assemble_for_x86_64(llc, text)
    if not finished.ok:
        raise ToolError(f"{llc} cannot assemble code for Bochs: {finished.complaint}")
    return b"".join(code_sections(finished.output))
