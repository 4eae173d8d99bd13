"""What a large batch for a back end shares."""

import re

import pytest

from fuzz.generate.cases import Recipe, generate
from oracles.compiler.batch import numbered
from oracles.harness import bulk_testbenches, testbench
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup, examine
from oracles.setup import CONCRETE
from tests.support import spoiling_input, straight, wrapper


def test_a_testbench_from_bulk_wants_what_one_made_alone_does(llvm):
    cases = generate(Recipe(1, 0, 200, llvm.dialect, ("random", "float"), sweep=False))
    made = bulk_testbenches.testbenches_in_bulk(numbered([case.function for case in cases]), CONCRETE, flushing=False)
    assert len(made) > 100
    for bulk in made.values():
        alone = testbench.Testbench.of(bulk.function, bulk.samples)
        if len(alone.columns) == len(bulk.columns):
            assert not ((alone.wanted ^ bulk.wanted) & bulk.matters).any()
        assert "freeze" in str(bulk.function) or (alone.matters == bulk.matters).all()


@pytest.mark.slow
@pytest.mark.parametrize("target", ["wasm32", "aarch64"])
def test_a_second_batch_compiles_only_its_new_callers_and_still_shows_a_fault(tmp_path, target):
    log = tmp_path / "log"
    script = f"grep '^define void @caller' $ir >>{log}; {spoiling_input('s/= ashr i16 /= lshr i16 /')}"
    setup = correctness_setup(toolchain(str(wrapper(tmp_path / "llvm", llc=script))), target)

    def wrong_among(*types):
        functions = [straight(f"{x} %a", f"%r = ashr {x} %a, {n % 7 + 1}", x) for x in types for n in range(20)]
        verdicts = examine(setup, functions, CONCRETE)
        return {(each.result.bits, verdict.kind) for each, verdict in zip(functions, verdicts, strict=True)}

    assert wrong_among("i8", "i32") == {(8, "tested"), (32, "tested")}
    assert wrong_among("i32", "i16", "i8") == {(8, "tested"), (16, "miscompile"), (32, "tested")}
    assert re.findall(r"@caller(\d+)", log.read_text()) == ["0", "1", "2"]
