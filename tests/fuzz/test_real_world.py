"""Faults that users met in real programs are seen with their flags and no input, and not on a good release."""

import pytest

import corpus
from tests.support import RELEASES, ROOT, run, run_json

FILES = sorted((ROOT / "tests" / "data" / "real-world").glob("*.ll"))


def on_the_newest(line):
    for path in FILES:
        if listed := [each for each in RELEASES if str(each) in corpus.headers(path)[line].split()]:
            yield pytest.param(path, listed[-1], id=path.stem)


def check(path, release):
    header = corpus.headers(path)
    return "fuzz", "check", path, "--llvm", release, "--target", header["target"], "--flags", header["flags"]


@pytest.mark.slow
@pytest.mark.parametrize(("path", "release"), list(on_the_newest("bad")))
def test_a_bad_release_shows_it(path, release):
    assert run_json(*check(path, release), status=1)[0]["verdict"] == corpus.headers(path)["kind"]


@pytest.mark.slow
@pytest.mark.parametrize(("path", "release"), list(on_the_newest("good")))
def test_a_good_release_does_not(path, release):
    is_modelled = not any(word in path.stem for word in ("hexagon", "inline", "fixup"))
    assert "miscompile" not in run(*check(path, release), status=0 if is_modelled else 3).stdout
