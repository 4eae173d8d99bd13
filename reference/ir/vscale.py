"""The values of `vscale` at which scalable vectors are judged, and what `vscale_range` promises about them."""

import re
from collections.abc import Iterable

VSCALES = (1, 2, 4)
_RANGE = re.compile(r"vscale_range\((\d+)(?:, ?(\d+))?\)")
# A maximum of 0 promises nothing, and the attribute's arguments have 32 bits.
_UNBOUNDED = 2**32


def vscale_range(attributes: Iterable[str]) -> range:
    """The values that a function with these attributes may be run at."""
    for promise in filter(None, map(_RANGE.fullmatch, attributes)):
        return range(int(promise[1]), (int(promise[2] or promise[1]) or _UNBOUNDED) + 1)
    return range(1, _UNBOUNDED + 1)


def judged_vscales(attributes: Iterable[str]) -> tuple[int, ...]:
    promised = vscale_range(attributes)
    return tuple(each for each in VSCALES if each in promised)


def without_vscale_range(attributes: Iterable[str]) -> tuple[str, ...]:
    return tuple(word for word in attributes if not _RANGE.fullmatch(word))
