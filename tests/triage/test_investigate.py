import pytest

from oracles.failure import Failure, Lineage
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK
from oracles.verdict import Verdict
from reference.ir.function import Block, Instruction
from reference.ir.values import splat
from reference.refinement.judgement import Kind
from reference.syntax.parser import parse_module
from tests.support import NARROW_LSHR, spoiling_input, straight, wrapper
from triage.investigate import investigate


@pytest.mark.slow
def test_a_fault_is_new_if_the_baseline_fails_only_on_the_unreduced_case(tmp_path):
    build = toolchain(str(wrapper(tmp_path / "build", opt=spoiling_input("s/= ashr /= lshr /"))))
    baseline = toolchain(str(wrapper(tmp_path / "baseline", opt=spoiling_input("s/= mul /= add /"))))
    case = straight("i8 %a, i8 %b, i8 %c", "%s = ashr i8 %a, %b", "%r = mul i8 %s, %c", "i8")
    assert examine_one(correctness_setup(baseline, "opt"), case, QUICK).is_fault
    setup = correctness_setup(build, "opt")
    finding = investigate(Failure(setup, case, examine_one(setup, case, QUICK), baseline=baseline)).finding
    assert "mul" not in finding.ir and finding.not_in_baseline == baseline.version


@pytest.mark.slow
def test_a_campaigns_case_with_a_fault_of_the_built_in_corpus_takes_that_reproducer_unreduced(llvm, monkeypatch):
    known = parse_module(NARROW_LSHR.read_text()).functions["f"]
    *body, end = known.blocks[0].instructions
    doubled = Instruction("doubled", "sub", known.result, (splat(known.result, 0), end.operands[0]))
    larger = known._replace(blocks=(Block("entry", (*body, doubled, end._replace(operands=(doubled.ref,)))),))
    monkeypatch.setattr("triage.investigate.reduce_roughly", None)
    failure = Failure(correctness_setup(llvm, "wasm32"), larger, Verdict(Kind.MISCOMPILE), lineage=Lineage("random"))
    finding = investigate(failure).finding
    assert finding.known_as and "doubled" in finding.original and " sub " not in finding.ir
