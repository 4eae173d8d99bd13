"""Sets of blocks as sorted arrays. NumPy's own set routines sort or hash again, which takes ten times as long."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from oracles.llvm.coverage.image import NO_BLOCKS, Addresses


def union(parts: Iterable[Addresses]) -> Addresses:
    merged = np.sort(np.concatenate([NO_BLOCKS, *parts]))
    is_first = np.ones(len(merged), bool)
    is_first[1:] = merged[1:] != merged[:-1]
    return merged[is_first]


def among(blocks: Addresses, others: Addresses) -> NDArray[np.bool_]:
    """For each block, whether it is one of the `others`."""
    if not len(others):
        return np.zeros(len(blocks), bool)
    nearest = np.minimum(np.searchsorted(others, blocks), len(others) - 1)
    found: NDArray[np.bool_] = others[nearest] == blocks
    return found


def without(blocks: Addresses, others: Addresses) -> Addresses:
    if len(others) < len(blocks):
        # A search costs by the number of blocks that it looks for.
        return np.delete(blocks, np.searchsorted(blocks, shared(others, blocks)))
    return blocks[~among(blocks, others)]


def shared(blocks: Addresses, others: Addresses) -> Addresses:
    fewer, more = sorted((blocks, others), key=len)
    return fewer[among(fewer, more)]
