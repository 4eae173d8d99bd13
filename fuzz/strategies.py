"""Hypothesis strategies for your own tests. Each gives the text of one function, `@f`, for LLVM 22, and shrinks."""

from hypothesis.strategies import SearchStrategy

from fuzz.generate.patterns import VECTOR_SHIFT
from fuzz.generate.strategies import functions
from reference.syntax.dialect import INTEGER_CAST_FLAGS, LATEST
from reference.syntax.printer import print_module

__all__ = [
    "extract_bitcast_splat",
    "funnel_shift",
    "sink_bitselect",
    "sink_splat_shift",
    "splat_compare",
    "vector_shift",
]

# No release has these flags yet.
_DIALECT = LATEST - {INTEGER_CAST_FLAGS}


def _modules(pattern: str) -> SearchStrategy[str]:
    return functions(pattern, _DIALECT).map(lambda function: print_module([function], _DIALECT))


def funnel_shift() -> SearchStrategy[str]:
    """Two opposite shifts and an `or`, or a near miss."""
    return _modules("funnel-shift")


def splat_compare() -> SearchStrategy[str]:
    """A splat that is compared with a constant, or a near miss."""
    return _modules("splat-compare")


def extract_bitcast_splat() -> SearchStrategy[str]:
    """A lane of a constant splat that was cut into other lanes, or a near miss."""
    return _modules("extract-bitcast-splat")


def sink_splat_shift() -> SearchStrategy[str]:
    """A shift in a loop by a splat that was built before it, or a near miss."""
    return _modules("sink-splat-shift")


def sink_bitselect() -> SearchStrategy[str]:
    """A bit select in a loop whose `not` was hoisted out of it, or a near miss."""
    return _modules("sink-bitselect")


def vector_shift() -> SearchStrategy[str]:
    """Random integer code on vectors, made mostly of shifts and of moves between lanes."""
    return _modules(VECTOR_SHIFT)
