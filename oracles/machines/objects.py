"""The machine that an object file is for, as its own header says."""

from enum import IntEnum
from typing import NamedTuple

_ELF_MAGIC, _WASM_MAGIC = b"\x7fELF", b"\0asm"
# These are the places of the class, the byte order and the machine in an ELF header, and two of their values.
_CLASS, _DATA, _MACHINE = 4, 5, slice(18, 20)
_CLASS_64, _DATA_BIG_ENDIAN = 2, 2


class InstructionSet(IntEnum):
    """The numbers are those of ELF's `e_machine`, which has none for WebAssembly."""

    WASM = -1
    NONE = 0
    I386 = 3
    PPC64 = 21
    S390 = 22
    ARM = 40
    X86_64 = 62
    AARCH64 = 183
    RISCV = 243


class ObjectFormat(NamedTuple):
    instruction_set: int
    pointer_bits: int
    big_endian: bool = False

    def __str__(self) -> str:
        names = {int(each): each.name for each in InstructionSet}
        name = names.get(self.instruction_set, f"ELF machine {self.instruction_set}")
        return f"{self.pointer_bits}-bit {'big' if self.big_endian else 'little'}-endian {name}"


def format_of(contents: bytes) -> ObjectFormat | None:
    """None stands for anything but ELF and wasm. A wasm header gives no pointer width, but the linker checks it."""
    if contents.startswith(_WASM_MAGIC):
        return ObjectFormat(InstructionSet.WASM, 32)
    if not contents.startswith(_ELF_MAGIC) or len(contents) < _MACHINE.stop:
        return None
    big_endian = contents[_DATA] == _DATA_BIG_ENDIAN
    machine = int.from_bytes(contents[_MACHINE], "big" if big_endian else "little")
    return ObjectFormat(machine, 64 if contents[_CLASS] == _CLASS_64 else 32, big_endian)
