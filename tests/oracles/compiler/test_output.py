import pytest

from fuzz.generate.cases import Recipe, generate
from oracles.compiler.batch import Printed, numbered, printed
from oracles.compiler.output import read_output
from oracles.llvm import process
from oracles.llvm.releases import toolchain
from reference.errors import InvalidIR
from reference.ir.edit import tidy_names, without_cpu
from reference.ir.opcodes import DEINTERLEAVE
from reference.syntax.parser import parse_module


@pytest.mark.parametrize(
    "flags",
    ["-passes=instcombine", "-passes=vector-combine -mtriple=aarch64_be -mcpu=cortex-a76", "-passes=function-attrs"],
)
def test_reading_by_line_and_skipping_what_opt_left_alone_gives_what_parsing_it_would(flags):
    llvm = toolchain("22")
    cases = generate(Recipe(4, 0, 400, llvm.dialect, ("random", "branches", "float", "intrinsic"), sweep=False))
    # A deinterleave is parsed as all of its parts, where the source holds only those that it uses.
    kept = [case.function for case in cases if all(x.op != DEINTERLEAVE for x in case.function.instructions())]
    functions = numbered(kept)
    given = printed(functions, llvm.dialect)
    text = process.run([llvm.opt, *flags.split(), "-S"], given.text.encode()).output.decode()

    def plain(module):
        return {name: tidy_names(without_cpu(each)) for name, each in module.functions.items()}

    assert plain(read_output(text, given)) == plain(parse_module(text))


def test_a_function_whose_text_is_as_it_was_has_changed_if_its_callee_has():
    text = "define void @f(i8 %a) {\n  call void @g(i8 %a)\n  ret void\n}\n\ndeclare void @g(i8)\n"
    source = parse_module(text).functions["f"]
    promising = text.replace("@g(i8)", "@g(i8) #0") + "attributes #0 = { willreturn }\n"
    demanding = text.replace("@g(i8)", "@g(i8 noundef)")
    outputs = [read_output(each, Printed([source], text, {})).functions["f"] for each in (text, promising, demanding)]
    assert [each == source for each in outputs] == [True, False, False]


@pytest.mark.parametrize(
    "line", ["%r = add i8 %missing, 1", "%r = add i16 %a, 1", "%r = zext i8 %a to i8", "%a = add i8 %a, 1", "ret i8 %a"]
)
def test_invalid_output_is_not_read_by_line_either(line):
    def module(first):
        bodies = (first, "%r = mul i8 %a, 3", "%r = shl i8 %a, 3")
        return "".join(f"define i8 @f{n}(i8 %a) {{\n  {x}\n  ret i8 %r\n}}\n" for n, x in enumerate(bodies))

    given = module("%r = add i8 %a, 1").replace("3", "2")
    with pytest.raises(InvalidIR):
        read_output(module(line), Printed(list(parse_module(given).functions.values()), given, {}))
