"""The machine code that differs between two builds by one compiler. It steers a run, and decides nothing."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from oracles.llvm.coverage.blocks import instructions_in_blocks
from oracles.llvm.coverage.image import Image

_Signature = tuple[tuple[int, ...], ...]


def resized(image: Image, older: Image, functions: Iterable[int]) -> list[int]:
    """Those of the functions that the older build lacks, or has at another size."""
    pairs = ((function, _counterpart(image, older, function)) for function in functions)
    return [new for new, old in pairs if old is None or older.sizes[old] != image.sizes[new]]


def changed_blocks(image: Image, older: Image, function: int) -> Iterator[int]:
    """The function's blocks that the older build lacks, and those that follow what it alone has."""
    old = _counterpart(image, older, function)
    own, others = _signatures(image, function), {} if old is None else _signatures(older, old)
    blocks, matcher = list(own), SequenceMatcher(None, list(others.values()), list(own.values()), autojunk=False)
    for change, _, _, start, end in matcher.get_opcodes():
        if change != "equal":
            yield from blocks[start : max(end, start + 1)]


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
        if each.mnemonic not in (Mnemonic.MOV, Mnemonic.LEA):
            immediates = (each.immediate(at) for at in range(each.op_count) if each.op_kind(at) in small)
            signatures[block] = (*signatures.get(block, ()), (each.mnemonic, *immediates))
    return signatures
