from itertools import product

import pytest

from fuzz.generate.cases import SWEEP_END, Recipe, generate
from fuzz.generate.mutators.variants import Case
from oracles.compiler.batch import numbered
from oracles.llvm import process
from oracles.llvm.releases import toolchain
from reference.ir.opcodes import OPCODES
from reference.ir.types import integer
from reference.ir.validate import first_problem, is_valid
from reference.syntax.dialect import LATEST
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module
from tests.support import FUNCTION_PATTERNS, run, straight

INTEGER_OPCODES = {op: opcode for op, opcode in OPCODES.items() if not opcode.has_floats}


@pytest.mark.slow
def test_cases_are_valid_and_reach_every_opcode_and_flag():
    cases = generate(Recipe(1, 0, 8000, LATEST, (*FUNCTION_PATTERNS, *["random"] * 60)))
    assert [case for case in cases if first_problem(case.function)] == []
    used = {(each.op, flag) for case in cases for each in case.function.instructions() for flag in ("", *each.flags)}
    wanted = {(op, flag) for op, opcode in INTEGER_OPCODES.items() for flag in ("", *opcode.flags)}
    assert wanted - used == set()


@pytest.mark.slow
def test_two_processes_make_the_same_cases_and_another_seed_does_not():
    first, again, other = (
        run("fuzz", "generate", "--cases", 250, "--seed", seed, "--llvm", 22, PYTHONHASHSEED=hashing).stdout
        for seed, hashing in ((5, "1"), (5, "2"), (6, "1"))
    )
    assert first == again != other and len(parse_module(first).functions) == 250


def test_a_case_does_not_depend_on_its_batch():
    recipe = Recipe(3, 0, 120, LATEST, FUNCTION_PATTERNS)
    assert generate(recipe)[70:73] == generate(recipe._replace(first=70, count=3))


def test_mutate_stays_near_the_users_corpus(tmp_path):
    (tmp_path / "patch.ll").write_text(
        "define i8 @t(i8 %a, i8 %b) {\n%x = call i8 @llvm.sshl.sat.i8(i8 %a, i8 %b)\n%r = xor i8 %x, 7\nret i8 %r\n}"
    )
    text = run(
        "fuzz", "generate", "--cases", 100, "--seed", 1, "--pattern", "mutate", "--corpus", tmp_path, "--llvm", 22
    ).stdout
    functions = parse_module(text).functions.values()
    assert sum(any("shl.sat" in each.op for each in f.instructions()) for f in functions) > 60
    assert len({f.blocks for f in functions}) > 70


def test_mutation_varies_what_is_loaded():
    seed = straight("ptr %p", "%q = getelementptr i8, ptr %p, i64 1", "%r = load i8, ptr %q", "i8")
    mutants = [case.function for case in generate(Recipe(1, 0, 300, LATEST, ("mutate",), (Case("mutate", seed),)))]
    assert len({each.type for mutant in mutants for each in mutant.instructions() if each.op == "load"}) > 3


@pytest.mark.slow
def test_random_code_opens_with_every_operation_at_every_register_type():
    cases = generate(Recipe(1, 0, SWEEP_END, LATEST, ("random",)))
    seen = {
        (each.op, each.operands[0].type) for case in cases for each in case.function.instructions() if each.operands
    }
    wanted = product(INTEGER_OPCODES, (integer(bits, 128 // bits) for bits in (8, 16, 32, 64)))
    assert set(wanted) - seen == {("bswap", integer(8, 16))}  # LLVM has no such call.


@pytest.mark.slow
@pytest.mark.parametrize("release", ["14", "22"])
def test_small_seeds_are_valid_and_have_memory_and_control_flow(release):
    llvm = toolchain(release)
    recipes = (Recipe(1, 0, 700, llvm.dialect, ("idioms", "memory", "branches"), palette=x) for x in ("small", "any"))
    functions = [case.function for recipe in recipes for case in generate(recipe)]
    assert all(map(is_valid, functions))
    ops = {each.op for function in functions for each in function.instructions()}
    assert {"alloca", "global", "memcpy", "masked.gather", "masked.compressstore", "switch", "phi"} <= ops
    text = print_module(numbered(functions), llvm.dialect)
    assert process.run([llvm.opt, "-passes=verify", "-disable-output"], text.encode()).log == ""
