import pytest
from hypothesis import HealthCheck, find, given, settings
from hypothesis import strategies as st

import reference
from fuzz import strategies

QUICK = settings(max_examples=8, suppress_health_check=[HealthCheck.too_slow])


@pytest.mark.parametrize("name", strategies.__all__)
@QUICK
@given(st.data())
def test_each_strategy_gives_a_function_that_we_can_read(name, data):
    assert reference.parse(data.draw(getattr(strategies, name)())).functions["f"].size


@pytest.mark.slow
def test_a_failing_example_shrinks_to_the_fold_alone():
    def is_folded(text):
        return "@llvm.fsh" in reference.fold(text) and "@llvm.fsh" not in text

    smallest = find(strategies.funnel_shift(), is_folded, settings=settings(max_examples=300))
    assert reference.parse(smallest).functions["f"].size <= 5 and "x i8>" in smallest
