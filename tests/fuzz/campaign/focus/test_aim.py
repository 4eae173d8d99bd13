"""Changed lines and checks, in a small C++ library that clang builds with line tables."""

import ctypes
import subprocess

import numpy as np
import pytest

from fuzz.campaign.focus.aim import Aim, reach_of
from fuzz.campaign.focus.functions import Focus
from fuzz.patches.patch import Changed
from oracles.compiler.clang import clang_of
from oracles.llvm.coverage.checks import Way, mutants_in
from oracles.llvm.coverage.image import Image
from oracles.llvm.releases import linker

pytestmark = pytest.mark.slow

SOURCE = """static volatile int last;
__attribute__((noinline)) static int note(int x) { return last = x; }
__attribute__((always_inline)) static int helper(int x) {
  if (x == 7)
    return note(1) + 10;
  return x;
}
int visit(int x) {
  return helper(x);
}
int other(int x) { return note(x); }
"""
HELPER = Changed("lib/Fold.cpp", "helper", (4, 5))


@pytest.fixture(scope="module")
def built(tmp_path_factory, llvm):
    folder = tmp_path_factory.mktemp("library")

    def image(debug, source=SOURCE):
        (folder / "Fold.cpp").write_text(source)
        flags = ("--target=x86_64-linux-gnu", "-O1", "-fPIC", debug)
        subprocess.run([clang_of(llvm).path, *flags, "-c", "Fold.cpp"], cwd=folder, check=True)
        subprocess.run([linker("ld.lld", 22), "-shared", "Fold.o", "-o", f"lib{debug}.so"], cwd=folder, check=True)
        return Image(folder / f"lib{debug}.so")

    older = image("-gline-tables-only", SOURCE.replace("x == 7", "x > 1000"))
    return {"older": older, **{debug: image(debug) for debug in ("-g0", "-g1")}}


def test_line_tables_place_an_inlined_function_and_show_the_lines_that_never_ran(built, llvm):
    aim = Aim(Focus(changed=(HELPER,)), llvm, built["-g1"])
    assert [aim.image.name(each) for each in aim.hosts] == ["visit(int)"]
    (host,) = aim.hosts
    assert {aim.line_at(mutant.address).number for mutant in mutants_in(aim.image, host)} == {4}
    for reached, has_run, not_run in (
        (aim.blocks[:0], False, (4, 5)),
        (aim.blocks[:1], True, (5,)),
        (aim.blocks, True, ()),
    ):
        (change,) = reach_of("22", {aim: reached}).changes
        assert (change.has_run, change.lines_not_run) == (has_run, not_run)


def test_without_them_its_caller_stands_for_it_and_else_its_file(built, llvm):
    image = built["-g0"]
    by_caller = Aim(Focus(changed=(HELPER._replace(callers=(("visit",),)),)), llvm, image)
    assert [image.name(each) for each in by_caller.hosts] == ["visit(int)"]
    by_file = Aim(Focus(changed=(HELPER,)), llvm, image)
    assert len(by_file.hosts) == 3 and reach_of("22", {by_file: by_file.blocks}).changes[0].has_run is None


def test_the_baselines_machine_code_shows_where_in_a_file_the_change_lies(built, llvm):
    aim = Aim(Focus(changed=(HELPER,)), llvm, built["-g0"], built["older"])
    assert [aim.image.name(each) for each in aim.hosts] == ["visit(int)"]
    assert list(aim.changed_blocks) == list(aim.blocks[:1])
    assert aim.nearness(aim.blocks) == 1 > aim.nearness(aim.blocks[1:]) > aim.nearness(aim.blocks[:0]) == 0


def test_each_mutant_of_a_check_always_goes_one_way(built, tmp_path):
    image, results = built["-g0"], set()
    (visit,) = image.functions_named("visit")
    for number, mutant in enumerate(mutants_in(image, visit)):
        data = np.frombuffer(image.data, np.uint8).copy()
        data[image.offset_of(mutant.address) :][: len(mutant.code)] = list(mutant.code)
        (tmp_path / f"{number}.so").write_bytes(data.tobytes())
        function = ctypes.CDLL(tmp_path / f"{number}.so")["_Z5visiti"]
        results.add((function(7) == 11, function(3) == 11))
    assert results == {(True, True), (False, False)}


def test_a_way_is_only_sure_if_nothing_else_explains_its_target():
    to_shared_exit = Way(block=1, target=9, other=2, is_only_entry=False)
    assert to_shared_exit.is_taken({1, 9}) and not to_shared_exit.may_be_taken({9})
    assert to_shared_exit.may_be_taken({1, 2, 9}) and not to_shared_exit.is_taken({1, 2, 9})
    assert to_shared_exit._replace(is_only_entry=True).is_taken({1, 2, 9})
