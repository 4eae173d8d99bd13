import random

import pytest

from fuzz.campaign.costly_cases import worth_judging
from fuzz.campaign.request import Request
from fuzz.campaign.routes import Routes
from fuzz.campaign.sources import GENERATORS, share_of
from fuzz.generate.cases import Recipe, generate
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup
from reference.syntax.dialect import LATEST
from tests.support import on_seeing, straight, wrapper


def pipelines(llvm, pattern, count):
    return Routes(Request((llvm,), ("opt",), (), seed=1)).vectorizers(pattern, count, random.Random(1))


def test_each_pattern_goes_through_its_own_vectorizers(llvm):
    seen = {name: {route.flags[0][8:] for route in pipelines(llvm, name, 20)} for name in ("loops", "chains")}
    assert seen["loops"] - {"default<O3>"} == {"loop-vectorize", "loop-unroll"}
    assert seen["chains"] - {"default<O3>"} == {"slp-vectorizer", "load-store-vectorizer"}


@pytest.mark.slow
def test_an_old_release_gets_only_flags_that_it_accepts():
    old = toolchain("11")
    routes = [*pipelines(old, "loops", 8), *pipelines(old, "chains", 4)]
    assert [route.flags for route in routes if correctness_setup(old, *route).refusal()] == []
    assert max(len(route.flags) for route in routes) > 4


@pytest.mark.parametrize(
    ("flags", "least", "most"),
    [(None, 0.1, 0.35), (("-passes=loop-vectorize",), 0.5, 0.9), (("-passes=instcombine",), 0, 0)],
)
def test_the_share_of_loops_follows_what_a_run_aims_at(llvm, flags, least, most):
    routes = Routes(Request((llvm,), ("opt",), (), seed=1, flags=flags))
    shares = {source.name: share_of(source, "opt", routes) for source in GENERATORS}
    assert least <= shares["loops"] / sum(shares.values()) <= most


@pytest.fixture(scope="module")
def loops():
    return [case.function for case in generate(Recipe(1, 0, 40, LATEST, ("loops",)))]


def test_all_cheap_cases_are_judged_and_only_some_loops(llvm, loops):
    cheap = [straight("i8 %a", f"%r = add i8 %a, {number}", "i8") for number in range(40)]
    judged = worth_judging(correctness_setup(llvm, "opt", ("-passes=loop-vectorize",)), cheap + loops, None, "seed")
    assert judged[:40] == list(range(40)) and 0 < len(judged[40:]) < 20


@pytest.mark.slow
def test_a_loop_that_crashes_the_tool_is_judged_whether_or_not_it_was_drawn(tmp_path, loops):
    llvm = toolchain(str(wrapper(tmp_path / "llvm", opt=on_seeing("@f37\\(", "kill -SEGV $$"))))
    setup = correctness_setup(llvm, "opt", ("-passes=loop-vectorize",))
    assert all(37 in worth_judging(setup, loops, None, seed) for seed in "abc")
