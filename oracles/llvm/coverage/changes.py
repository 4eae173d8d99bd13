"""The machine code that differs between two builds by one compiler. It steers a run, and decides nothing."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from oracles.llvm.coverage.blocks import instructions_in_blocks
from oracles.llvm.coverage.image import Image

_Signature = tuple[tuple[int, ...], ...]


def resized(image: Image, older: Image, functions: Iterable[int]) -> list[int]:
    """Those of the functions that the older build lacks, or has at another size."""
    pairs = ((function, _counterpart(image, older, function)) for function in functions)
    return [new for new, old in pairs if old is None or older.sizes[old] != image.sizes[new]]


def changed_blocks(image: Image, older: Image, function: int) -> list[int]:
    """The function's blocks of each form that has become commoner. A compiler lays out the others anew."""
    old = _counterpart(image, older, function)
    own, others = _signatures(image, function), {} if old is None else _signatures(older, old)
    commoner = Counter(own.values()) - Counter(others.values())
    return [block for block, signature in own.items() if signature in commoner]


def _counterpart(image: Image, older: Image, function: int) -> int | None:
    return _by_symbol(older, image.file(function)).get(image.symbol(function))


@lru_cache(maxsize=64)
def _by_symbol(image: Image, file: str) -> dict[str, int]:
    return {image.symbol(function): function for function in image.functions_in(file)}


def _signatures(image: Image, function: int) -> dict[int, _Signature]:
    """Each block's operations and small immediates. Any edit changes registers, moves and addresses far from itself."""
    from iced_x86 import Mnemonic, OpKind

    small = (OpKind.IMMEDIATE8, OpKind.IMMEDIATE8TO32, OpKind.IMMEDIATE8TO64)
    signatures: dict[int, _Signature] = {}
    for block, each in instructions_in_blocks(image, function):
        if each.mnemonic not in (Mnemonic.MOV, Mnemonic.LEA, Mnemonic.JMP):
            immediates = (each.immediate(at) for at in range(each.op_count) if each.op_kind(at) in small)
            # Which way a jump faces follows from the layout.
            operation = Mnemonic.JE if each.is_jcc_short_or_near else each.mnemonic
            signatures[block] = (*signatures.get(block, ()), (operation, *immediates))
    return signatures
