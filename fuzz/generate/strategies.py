"""Hypothesis strategies for the five folds and for vector and shift code. Each choice is a draw, so they shrink."""

import random
from collections.abc import Callable
from functools import cache, lru_cache

from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from fuzz.generate.choices import Choices
from fuzz.generate.patterns import shrinkable_case
from fuzz.generate.swarm import Palette
from reference.ir.function import Function
from reference.syntax.dialect import Dialect

# This is the most that Hypothesis reads for one example.
_BUFFER_BYTES = 8192


@lru_cache(maxsize=1024)
def _numbers_below(limit: int) -> st.SearchStrategy[int]:
    return st.integers(0, limit - 1)


@st.composite
def functions(draw: st.DrawFn, pattern: str, dialect: Dialect, palette: Palette = "any") -> Function:
    """The strategy for one of `patterns.SHRINKABLE`."""
    choices = Choices(lambda limit: draw(_numbers_below(limit)) if limit > 1 else 0)
    function = shrinkable_case(choices, pattern, dialect, palette)
    assume(function.size)
    return function


@cache
def sampler(pattern: str, dialect: Dialect, palette: Palette) -> Callable[[str], Function]:
    """A function from a seed to one example of the strategy. The same seed gives the same example in any process."""
    made: list[Function] = []

    @settings(database=None, deadline=None, suppress_health_check=list(HealthCheck))
    @given(functions(pattern, dialect, palette))
    def keep(function: Function) -> None:
        made.append(function)

    feed = keep.hypothesis.fuzz_one_input  # type: ignore[attr-defined]

    def sample(seed: str) -> Function:
        source = random.Random(seed)
        while not made:
            feed(source.randbytes(_BUFFER_BYTES))
        return made.pop()

    return sample
