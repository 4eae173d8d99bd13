import subprocess

import pytest

from oracles.llvm import process
from oracles.llvm.coverage.blocks import blocks_in
from oracles.llvm.coverage.image import Image, NoCoverage, image_of
from oracles.llvm.coverage.traceable import traceable
from oracles.llvm.coverage.tracer import trace
from oracles.llvm.releases import linker, toolchain
from tests.support import spoiling_input, wrapper

SHIFT = "define i32 @shift{}(i32 %a, i32 %b) {{\n%r = ashr i32 %a, %b\nret i32 %r\n}}\n"
PRODUCT = "define i32 @product(i32 %a, i32 %b) {\n%r = mul i32 %a, %b\nret i32 %r\n}\n"
MODULE = (SHIFT.format(1) + PRODUCT + SHIFT.format(2)).encode()
INSTCOMBINE = ("InstCombineShifts.cpp", "InstCombineMulDivRem.cpp")


def entered(llvm, command, files, name, **options):
    """For each function of the module, whether it is credited with a block of LLVM's function `name`."""
    image = image_of(command[0])
    traced = trace(llvm, command, MODULE, 3, blocks_in(image, files), **options)
    assert traced.finished.ok and traced.finished.output == process.run(command, MODULE).output
    return [any(name in image.name(each) for each in image.functions_at(blocks)) for blocks in traced.by_function]


def test_a_block_is_credited_to_the_first_function_that_reaches_it(unstripped):
    command = unstripped.opt_command(["-passes=instcombine", "-S"])
    assert entered(unstripped, command, INSTCOMBINE, "::visitAShr(") == [True, False, False]
    assert entered(unstripped, command, INSTCOMBINE, "::visitMul(") == [False, True, False]


@pytest.mark.slow
@pytest.mark.parametrize("release", ["10", "12", "17"])
def test_older_releases_credit_each_function_too(unstripped, release):
    older = traceable(toolchain(release))
    command = older.opt_command(["-passes=instcombine", "-S"])
    assert entered(older, command, INSTCOMBINE, "::visitAShr(", every_function=True) == [True, False, True]


def test_llc_can_credit_every_function(unstripped):
    command = unstripped.llc_command(["-mtriple=aarch64"])
    assert entered(unstripped, command, ("DAGCombiner.cpp",), "::visitSRA(", every_function=True) == [True, False, True]


def test_the_tool_behind_a_wrapper_script_is_traced(unstripped, tmp_path):
    wrapped = toolchain(str(wrapper(tmp_path / "llvm", unstripped.name, opt=spoiling_input("s/= mul /= ashr /"))))
    command = wrapped.opt_command(["-passes=instcombine", "-S"])
    assert entered(wrapped, command, INSTCOMBINE, "::visitAShr(", every_function=True) == [True, True, True]


def test_a_module_pipeline_gives_blocks_but_credits_no_function(unstripped):
    command = unstripped.opt_command(["-passes=default<O2>", "-S"])
    traced = trace(unstripped, command, MODULE, 3, blocks_in(image_of(unstripped.opt), INSTCOMBINE))
    assert len(traced.reached) and traced.by_function == []


def test_a_stripped_file_is_refused_with_the_cause(unstripped, tmp_path):
    compiled = process.run(unstripped.llc_command(["-mtriple=x86_64", "-filetype=obj"]), MODULE)
    (tmp_path / "code.o").write_bytes(compiled.output)
    subprocess.run([linker("ld.lld", 22), "-shared", "-s", "code.o", "-o", "code.so"], cwd=tmp_path, check=True)
    with pytest.raises(NoCoverage, match="is stripped"):
        Image(tmp_path / "code.so")
