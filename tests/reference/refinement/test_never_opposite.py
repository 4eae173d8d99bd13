"""A verdict may fall short of the right one, but is never its opposite."""

import re

import pytest

import reference
from tests.support import ROOT

DATA = ROOT / "tests" / "data"
OPPOSITE = {"correct": "miscompile", "miscompile": "correct"}


def judged(text):
    ((_, judgement),) = reference.verify(reference.parse(text))
    return judgement


@pytest.mark.parametrize("path", sorted((DATA / "never-opposite").glob("*.ll")), ids=lambda path: path.stem)
def test_no_verdict_is_the_opposite_and_a_weaker_one_says_why(path):
    judgement = judged(path.read_text())
    assert judgement.verdict != OPPOSITE[re.match(r"; verdict: (\w+)", path.read_text())[1]] and judgement.detail


def pairs():
    """Each is a verdict and a name on one line, and then its module."""
    parts = re.split(r"^; (\w+): (.*)\n", (DATA / "promise-pairs.ll").read_text(), flags=re.MULTILINE)[1:]
    return [pytest.param(verdict, text, id=name) for verdict, name, text in zip(*[iter(parts)] * 3, strict=True)]


@pytest.mark.parametrize(("verdict", "text"), pairs())
def test_each_pair_gets_its_verdict(verdict, text):
    judgement = judged(text)
    assert judgement.verdict == verdict, judgement.detail


def test_a_source_without_a_layout_is_read_under_that_of_its_target():
    body = "define i64 @f(ptr %p) {{\n  %v = load i64, ptr %p{}\n  ret i64 %v\n}}"
    triple = 'target triple = "i686-unknown-linux-gnu"\n'
    source = reference.parse(triple + body.format(""))
    assert "target datalayout" in source.unsupported["f"]
    for align, verdict in ((4, "correct"), (8, "miscompile")):
        target = reference.parse(f'target datalayout = "e-p:32:32"\n{triple}' + body.format(f", align {align}"))
        assert reference.verify(source, target)[0].judgement.verdict == verdict
