"""Decode the instructions of an x86 ELF file."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

from oracles.machines.objects import InstructionSet, format_of

if TYPE_CHECKING:
    from iced_x86 import Instruction


def instructions_in(program_or_object: bytes) -> Iterator["Instruction"]:
    from iced_x86 import Decoder

    header = format_of(program_or_object)
    bits = 32 if header and header.instruction_set == InstructionSet.I386 else 64
    for code in code_sections(program_or_object):
        yield from Decoder(bits, code)


def xop_instructions_in(program: bytes) -> list[str]:
    """The mnemonics of those with AMD's XOP prefix. qemu does not refuse that prefix, but takes it for a `pop`."""
    from iced_x86 import EncodingKind, Formatter, FormatterSyntax

    formatter = Formatter(FormatterSyntax.GAS)
    with_the_prefix = (each for each in instructions_in(program) if each.encoding == EncodingKind.XOP)
    return sorted(set(map(formatter.format_mnemonic, with_the_prefix)))


def code_sections(contents: bytes) -> list[bytes]:
    from elftools.elf.constants import SH_FLAGS
    from elftools.elf.elffile import ELFFile

    sections = ELFFile(io.BytesIO(contents)).iter_sections()
    return [section.data() for section in sections if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR]
