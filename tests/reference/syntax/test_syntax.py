import contextlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpus
import reference
from fuzz.generate.cases import Recipe, generate
from oracles.compiler.batch import numbered
from oracles.llvm import process
from oracles.llvm.releases import toolchain
from reference.ir.edit import tidy_names
from reference.ir.opcodes import DEINTERLEAVE
from reference.ir.types import PTR
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module
from tests.support import FUNCTION_PATTERNS, RELEASES

TEXTS = [path.read_text() for path in corpus.files()]
WORDS = sorted({word for text in TEXTS for word in re.findall(r"[%@!#]?[\w.]+|\S", re.sub(";.*", "", text))})


@pytest.mark.slow
@pytest.mark.parametrize("release", RELEASES)
def test_each_release_accepts_our_cases_and_we_read_them_back(release):
    llvm = toolchain(str(release))
    functions = numbered([case.function for case in generate(Recipe(release, 0, 300, llvm.dialect, FUNCTION_PATTERNS))])
    text = print_module(functions, llvm.dialect)
    echoed = process.run([llvm.opt, "-S"], text.encode())
    assert echoed.ok, echoed.log
    ours, theirs = parse_module(text), parse_module(echoed.output.decode())
    assert not ours.unsupported and not theirs.unsupported
    # A value that the parser makes up is named after its place in the text.
    # With typed pointers, LLVM spells the cast of a global in another way than we do.
    # LLVM 22 reads a splice as one to the left or to the right.
    respelled = ("vector.splice",) if "opaque pointers" in llvm.dialect else ("global",)
    names = [each.name for each in functions if not any(x.op in respelled for x in each.instructions())]
    read, meant = ([tidy_names(module.functions[name]).blocks for name in names] for module in (theirs, ours))
    assert read == meant
    # Typed pointers need casts, which are read as instructions, and a deinterleave is read as all of its parts.
    resized = [each for each in functions if ours.functions[each.name].size != each.size]
    assert all(PTR in each.types() or any(one.op == DEINTERLEAVE for one in each.instructions()) for each in resized)


@pytest.mark.parametrize(
    ("body", "line", "said"),
    [
        ("%r = add i8 %a, %missing\nret i8 %r", 2, "missing"),
        ("%r = add i16 %a, 1\nret i8 %a", 2, "i8"),
        ("%r = add i8 %a, 1\n%r = add i8 %a, 2\nret i8 %r", 3, "%r"),
        ("%r = frobnicate i8 %a\nret i8 %r", 2, "frobnicate"),
        ("ret i16 0", 2, "i16"),
    ],
)
def test_an_error_names_its_place_and_cause(body, line, said):
    with pytest.raises(reference.InvalidIR) as caught:
        reference.parse(f"define i8 @f(i8 %a) {{\n{body}\n}}")
    assert caught.value.line == line and caught.value.column > 0 and said in caught.value.message


def test_a_function_outside_the_subset_costs_only_itself():
    module = reference.parse(
        "define fp128 @g(fp128 %x) {\n%y = fadd fp128 %x, %x\nret fp128 %y\n}\ndefine i8 @f(i8 %a) {\nret i8 %a\n}"
    )
    assert list(module.functions) == ["f"] and "fp128" in module.unsupported["g"]


@pytest.mark.parametrize("text", ["define void @f(" + "[1 x " * 5000, " " * (17 << 20)], ids=["deep", "long"])
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(reference.InvalidIR):
        reference.parse(text)


@pytest.mark.slow
@settings(max_examples=1500)
@given(
    st.sampled_from(TEXTS),
    st.lists(st.tuples(st.integers(0, 400), st.sampled_from(["", *WORDS])), min_size=1, max_size=3),
)
def test_damaged_text_is_read_or_refused_and_nothing_else(text, edits):
    words = re.findall(r"[%@!#]?[\w.-]+|\S|\n", re.sub(";.*", "", text))
    for place, word in edits:
        words[place % len(words)] = word
    with contextlib.suppress(reference.InvalidIR):
        module = reference.parse(" ".join(words))
        assert set(module.names) == {*module.functions, *module.unsupported}


def test_a_use_list_order_changes_nothing():
    body = "define i8 @f(i8 %a) {\n%r = add i8 %a, %a\nret i8 %r\n"
    assert parse_module(body + "uselistorder i8 %a, { 1, 0 }\n}").functions == parse_module(body + "}").functions
