import random
import sqlite3
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from fuzz.campaign.catalogue.exploration import Exploration, Method
from fuzz.campaign.catalogue.shelves import Shelves
from fuzz.campaign.catalogue.shrinking import compile_only, shrunk
from fuzz.campaign.catalogue.walk import Walk, Walker
from fuzz.campaign.plan import Plan
from fuzz.campaign.shares import Shares
from fuzz.generate.avoidance import KnownFaults
from fuzz.generate.choices import sampler
from fuzz.generate.hazards.apply import FOR_OPT
from fuzz.generate.idioms import IDIOMS
from fuzz.generate.swarm import draw_swarm
from oracles import refinement
from oracles.llvm.coverage.blocks import blocks_in
from oracles.llvm.coverage.image import NO_BLOCKS, image_of
from oracles.llvm.coverage.watch import Watch
from oracles.registry import correctness_setup
from oracles.setup import QUICK
from tests.support import run, run_json, straight, wrapper
from triage.group.spectra import changes_code, reached_by_each
from triage.store.catalogue import SHRUNK, Entry
from triage.store.database import opened

LARGE = straight(
    "<4 x i32> %a, <4 x i32> %b",
    "%m = mul <4 x i32> %a, %b",
    "%x = xor <4 x i32> %m, %b",
    "%s = ashr <4 x i32> %x, %a",
    "%r = sub <4 x i32> %s, %m",
    "<4 x i32>",
)
PRODUCT = straight("i8 %a, i8 %b", "%r = mul i8 %a, %b", "i8")


def shift_watch(llvm):
    return Watch(llvm, llvm.opt, blocks_in(image_of(llvm.opt), ("InstCombineShifts.cpp",)))


def test_shrinking_keeps_each_block_and_leaves_only_what_reaches_it(unstripped):
    setup, watch = correctness_setup(unstripped, "opt"), shift_watch(unstripped)
    refinement.optimized(replace(setup, watch=watch), [LARGE], QUICK)
    smaller = shrunk(setup, watch.firsts)
    assert sorted(block for each in smaller for block in each.blocks) == watch.firsts[0].blocks.tolist()
    main = max(smaller, key=lambda each: len(each.blocks)).function
    assert [each.op for each in main.instructions()] == ["ashr", "ret"] and main.result.bits == 8


def test_a_whole_pipeline_credits_its_blocks_by_halving(unstripped):
    watch = shift_watch(unstripped)
    setup = replace(correctness_setup(unstripped, "opt", ("-passes=default<O2>",)), watch=watch)
    refinement.optimized(setup, [PRODUCT, PRODUCT, LARGE, PRODUCT], QUICK)
    assert max(watch.firsts, key=lambda each: len(each.blocks)).function.blocks == LARGE.blocks


def test_a_hazard_provokes_a_fold_that_its_parent_only_reaches(unstripped):
    parent = straight("i8 %a", "%r = call i8 @llvm.fshl.i8(i8 0, i8 %a, i8 3)", "i8")
    setup = correctness_setup(unstripped, "opt")
    entries = tuple(Entry.of("opt", setup.flags, parent, NO_BLOCKS, SHRUNK + round_) for round_ in (0, 1))
    task = Exploration(Method.REPLAY, setup, entries, None, unstripped.dialect, (), None, "seed", 1000)
    assert not task.perform().tried.failures
    found = task._replace(method=Method.IN_TURN).perform().tried.failures
    assert found and {(each.failure.pattern, each.failure.verdict.kind) for each in found} == {("hazard", "miscompile")}


def test_a_walk_keeps_to_the_forms_that_its_fold_matches(unstripped):
    setup, image = correctness_setup(unstripped, "opt"), image_of(unstripped.opt)
    parent = straight("i8 %a", "%x = shl i8 %a, 3", "%r = lshr i8 %x, 3", "i8")
    idle = straight("i8 %a", "%x = shl i8 %a, 3", "%r = lshr i8 %x, %a", "i8")
    watch = shift_watch(unstripped)
    compile_only(replace(setup, watch=watch), [idle, parent])
    block = next(each for each in watch.firsts[1].blocks.tolist() if changes_code(image, each))
    walks = [Walk(block, [parent]) for _ in range(20)]
    swarm = sampler(lambda choices: draw_swarm(choices, unstripped.dialect, tuple(IDIOMS), "small"))("swarm")
    Walker(setup, FOR_OPT, swarm, KnownFaults(())).take_steps(walks, "seed")
    forms = [form for walk in walks for form in walk.forms[1:]]
    assert all(len(each) for each in reached_by_each(setup, forms, np.array([block], np.uint32)))
    assert max(len(walk.forms) for walk in walks) > 4
    assert any(form.result.lanes and form.result.bits != 8 for form in forms)


@pytest.fixture(scope="module")
def traced(unstripped, tmp_path_factory):
    folder = tmp_path_factory.mktemp("traced")
    options = ("--cases", 200, "--seed", 1, "--flags=-passes=instcombine", "--jobs", 1, "--db", folder / "f.db")
    summaries = [run_json("fuzz", "run", "--llvm", unstripped.name, *options) for _ in range(2)]
    return folder / "f.db", summaries


@pytest.mark.slow
def test_the_catalogue_is_kept_between_runs(traced):
    _, (first, second) = traced
    (before,), (after,) = first["blocks"], second["blocks"]
    assert before["component"] == "instcombine" and before["reached"] == before["new"] > 5000
    assert after["reached"] == before["reached"] + after["new"] and after["new"] < before["new"] / 20


@pytest.mark.slow
def test_reach_counts_what_the_runs_counted(traced):
    db, (_, last) = traced
    rows = run_json("fuzz", "reach", "--db", db)
    assert sum(row["reached"] for row in rows) == last["blocks"][0]["reached"]
    assert all(0 <= row["reached"] <= row["blocks"] for row in rows) and any(not row["reached"] for row in rows)
    assert "InstCombineSelect.cpp" in run("fuzz", "reach", "--db", db).stdout


@pytest.mark.slow
def test_reach_prints_ir_that_enters_the_function(traced, unstripped):
    printed = run(
        "fuzz", "reach", "--db", traced[0], "--match", r"::visitAShr\(llvm::BinaryOperator&\)$", "--ir"
    ).stdout
    assert "; RUN: opt -passes=instcombine < %s" in printed
    first = printed.split("define ")[1]
    assert first.count(" = ") == 1 and " = ashr " in first


@pytest.mark.slow
def test_an_empty_shelf_starts_from_another_builds_entries(traced, unstripped, tmp_path):
    with sqlite3.connect(traced[0]) as source, sqlite3.connect(tmp_path / "f.db") as copy:
        source.backup(copy)
        (stored,) = copy.execute("SELECT count(*) FROM catalogue").fetchone()
        copy.execute("UPDATE catalogue SET image = 'another build'")
    plan = Plan((unstripped,), ("opt",), (), seed=1, feedback=True)
    with opened(tmp_path / "f.db") as database:
        ((setup, entries),) = Shelves(plan, database, print).to_borrow(plan.main_setups()[0])
    assert setup.toolchain == unstripped and len(entries) == stored > 0


@pytest.mark.slow
def test_a_run_says_once_that_it_has_no_coverage_and_goes_on(tmp_path, empty):
    options = ("--llvm", wrapper(tmp_path / "llvm", traced=False), "--db", tmp_path / "f.db")
    targets = ("--target", "opt", "--target", "aarch64")
    done = run("fuzz", "run", "--cases", 20, "--seed", 1, "--corpus", empty, *targets, *options)
    assert done.stderr.count("without coverage") == 1 and "20 cases" in done.stdout
    assert "cannot be traced" in run("fuzz", "reach", *options, status=2).stderr


def test_time_goes_to_the_arm_that_finds_more_whatever_its_tasks_cost():
    shares, seconds = Shares(random.Random(1)), Counter()
    for _ in range(3000):
        arm = shares.choose({"fruitful": 1, "barren": 1, "barren and slow": 1})
        cost = 5 if "slow" in arm else 1
        shares.spent(arm, cost)
        shares.reward(arm, 100 if arm == "fruitful" else 0)
        seconds[arm] += cost
    assert seconds["fruitful"] > 3 * seconds["barren"] > 0
    assert seconds["barren and slow"] == pytest.approx(seconds["barren"], rel=0.3)
