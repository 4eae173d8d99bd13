"""Each word is modelled or harmless, or else costs its function and no other."""

import pytest

from reference.ir.opcodes import FAST_MATH, GEP_FLAGS, OPCODES
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module
from reference.syntax.vocabulary import TABLE, Place, Treatment
from tests.support import function

OTHER = "declare void @g(ptr)\ndefine i8 @other(i8 %a) { ret i8 %a }\n!0 = !{}\n"
PLACES = {
    Place.VALUE: ["define void @f(ptr WORD %p) { ret void }", "define void @f(ptr %p) { call void @g(ptr WORD %p) ret void }"],
    Place.FUNCTION: [
        "define void @f() WORD { ret void }",
        "define void @f(ptr %p) { call void @g(ptr %p) WORD ret void }",
        "define void @f() #0 { ret void } attributes #0 = { WORD }",
        "declare void @h() WORD define void @f() { call void @h() ret void }",
    ],
    Place.CONVENTION: ["define WORD void @f() { ret void }", "define void @f(ptr %p) { call WORD void @g(ptr %p) ret void }"],
    Place.FLAG: ["define i8 @f(i8 %a) { %r = add WORD i8 %a, 1 ret i8 %r }", "define i8 @f(ptr %p) { %r = load WORD i8, ptr %p ret i8 %r }"],
    Place.METADATA: ["define i8 @f(ptr %p) { %r = load i8, ptr %p, WORD !0 ret i8 %r }", "define void @f() WORD !0 { ret void }"],
}  # fmt: skip
UNKNOWN = {Place.METADATA: ["!unheard.of"], Place.FUNCTION: ["unheardof", "unheardof(3)", '"unheard-of"="1"']}


def words(place, treatment):
    return [word for row in TABLE if (row.place, row.treatment) == (place, treatment) for word in row.words.split()]


@pytest.mark.parametrize("place", PLACES)
def test_an_unmodelled_or_unknown_word_costs_only_its_function(place):
    for word in (*words(place, Treatment.UNMODELLED), *UNKNOWN.get(place, ["unheardof", "unheardof(3)"])):
        for text in PLACES[place]:
            module = parse_module(OTHER + text.replace("WORD", word))
            assert list(module.functions) == ["other"], (word, text)
            assert word.partition("(")[0].partition("=")[0] in module.unsupported["f"]


def test_each_word_stands_once_with_a_reason_and_each_flag_of_an_opcode_is_there():
    listed = [(row.place, word) for row in TABLE for word in row.words.split()]
    assert len(listed) == len(set(listed)) and all(row.reason for row in TABLE)
    flags = {flag for opcode in OPCODES.values() if not opcode.intrinsic for flag in opcode.flags}
    assert flags | {*FAST_MATH, *GEP_FLAGS} <= set(words(Place.FLAG, Treatment.MODELLED))


def test_conventions_and_tail_calls_are_printed_again():
    text = "declare tailcc i8 @g(i8)\ndefine tailcc i8 @f(i8 %a) { %r = musttail call tailcc i8 @g(i8 %a) ret i8 %r }"
    printed = print_module([function(text)])
    assert all(part in printed for part in ("define tailcc i8", "musttail call tailcc i8", "declare tailcc i8"))
    assert function(printed) == function(text)


@pytest.mark.parametrize(
    ("type_", "literal", "bits"),
    [
        ("float", "f0x3F800000", 0x3F800000),
        ("half", "f0x3c00", 0x3C00),
        ("float", "+inf", 0x7F800000),
        ("float", "-inf", 0xFF800000),
        ("double", "+qnan", 0x7FF8 << 48),
        ("float", "-nan(0x5)", 0xFFC00005),
        ("float", "+snan(0x1)", 0x7F800001),
        ("float", "1.000000e-03", 0x3A83126F),
        ("half", "+1.0e-1", 0x2E66),
        # By way of the nearest double, this would round to the float above.
        ("float", "7.038531e-26", 0x15AE43FD),
    ],
)
def test_the_literals_of_main_are_read(type_, literal, bits):
    (constant,) = function(f"define {type_} @f() {{ ret {type_} {literal} }}").constants()
    assert constant.lanes == (bits,)


def test_the_attributes_and_flags_of_main_are_read():
    new = function("define float @f(i8 %a) denormal_fpenv(dynamic, float: preservesign|ieee) { %r = uitofp nsz nneg i8 %a to float ret float %r }")  # fmt: skip
    assert new.attributes == ('"denormal-fp-math"="dynamic,dynamic"', '"denormal-fp-math-f32"="preserve-sign,ieee"')
    assert next(new.instructions()).flags == ("nsz", "nneg")
    assert "b8" in parse_module("define b8 @f(b8 %a) { ret b8 %a }").unsupported["f"]
