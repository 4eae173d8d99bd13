"""The generated loops and chains are valid, and are what the vectorizers take."""

import pytest

from fuzz.generate.cases import Recipe, generate
from oracles.compiler.batch import numbered
from oracles.llvm import process
from oracles.llvm.releases import toolchain
from reference.ir.control_flow import has_loop, has_nested_loops
from reference.ir.validate import first_problem
from reference.syntax.dialect import LATEST, features_of
from reference.syntax.printer import print_module

X86, SVE = (
    "-mtriple=x86_64-unknown-linux-gnu -mattr=+avx512bw,+avx512vl",
    "-mtriple=aarch64-unknown-linux-gnu -mattr=+sve2,+dotprod",
)


def kernels(pattern, count, dialect=LATEST):
    return numbered([case.function for case in generate(Recipe(1, 0, count, dialect, (pattern,)))])


@pytest.fixture(scope="module")
def loops():
    return kernels("loops", 500)


def vectorized(llvm, functions, flags):
    finished = process.run([llvm.opt, "-S", *flags.split()], print_module(functions).encode())
    assert finished.ok, finished.log
    return finished.output.decode()


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["loops", "chains"])
@pytest.mark.parametrize("release", ["10", "22"])
def test_kernels_are_valid_in_the_releases_dialect(pattern, release):
    llvm = toolchain(release)
    functions = kernels(pattern, 120, llvm.dialect)
    assert [each for each in functions if first_problem(each) or not features_of(each) <= llvm.dialect] == []
    finished = process.run([llvm.opt, "-disable-output"], print_module(functions, llvm.dialect).encode())
    assert finished.ok, finished.log


def test_many_loops_are_vectorized(llvm, loops):
    assert all(map(has_loop, loops)) and any(map(has_nested_loops, loops))
    text = vectorized(llvm, loops, "-passes=loop-vectorize -force-vector-width=4")
    assert text.count("\nvector.body:") > 0.4 * len(loops)


@pytest.mark.parametrize(
    ("flags", "marks"),
    [
        (
            f"{X86} -force-vector-width=8",
            "diff.check found.conflict vector.scevcheck strided.vec interleaved.vec vector.recur vec.ind reverse"
            " vector.early.exit masked.load masked.store masked.gather reduce.add reduce.fadd reduce.smax rdx.select",
        ),
        (SVE, "@llvm.vscale vec.epilog partial.reduce"),
    ],
)
def test_loops_need_each_part_of_the_vectorizer(llvm, loops, flags, marks):
    text = vectorized(llvm, loops, f"-passes=loop-vectorize {flags}")
    assert [mark for mark in marks.split() if mark not in text] == []


def test_the_unroller_splits_vector_accumulators(llvm, loops):
    with_vectors = [each for each in loops if any(x.op == "phi" and x.type.lanes for x in each.instructions())]
    text = vectorized(llvm, with_vectors, "-passes=loop-unroll -mtriple=aarch64-unknown-linux-gnu -mcpu=apple-m1")
    assert sum("%bin.rdx" in body for body in text.split("\ndefine")) > 0.1 * len(with_vectors) > 2


def test_chains_give_slp_and_the_load_store_vectorizer_work(llvm):
    scalar = [each for each in kernels("chains", 100) if not any(type_.lanes for type_ in each.types())]
    for name, share in (("slp-vectorizer", 0.4), ("load-store-vectorizer", 0.3)):
        bodies = vectorized(llvm, scalar, f"-passes={name} {X86}").split("\ndefine")
        assert sum(" x i" in body or " x float" in body for body in bodies) > share * len(scalar) > 10
