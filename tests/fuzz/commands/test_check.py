import subprocess

import pytest

from tests.support import NARROW_LSHR, run, run_json

PAIR = "define i8 @src(i8 %a) {\n  %r = add i8 %a, %a\n  ret i8 %r\n}\ndefine i8 @tgt(i8 %a) {\n  %r = shl FLAG i8 %a, 1\n  ret i8 %r\n}\n"


@pytest.mark.parametrize(("flag", "status", "verdict"), [("", 0, "correct"), ("nsw", 1, "miscompile")])
def test_verify_from_standard_input(flag, status, verdict):
    (result,) = run_json("fuzz", "verify", "-", given=PAIR.replace("FLAG", flag), status=status)
    assert result["verdict"] == verdict and (not flag or "poison began at %r = shl nsw" in result["detail"])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"; old Mac\r" + text.replace(b"\n", b"\r"),
    ],
    ids=["bom", "crlf", "cr"],
)
def test_a_file_as_editors_save_it_reads_the_same(tmp_path, saved):
    (tmp_path / "a.ll").write_bytes(saved(PAIR.replace("FLAG", "").encode()))
    assert run_json("fuzz", "verify", tmp_path / "a.ll")[0]["verdict"] == "correct"


def test_bitcode_is_read(tmp_path, llvm):
    subprocess.run([llvm.opt, NARROW_LSHR, "-o", tmp_path / "a.bc"], check=True)
    results = run_json(
        "fuzz", "check", tmp_path / "a.bc", "--llvm", 22, "--target", "opt", "--target", "wasm32", status=1
    )
    assert {each["target"]: each["verdict"] for each in results} == {"opt": "correct", "wasm32": "miscompile"}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (PAIR.encode(), "a.ll:6:12: "),
        (PAIR.encode("utf-16"), "UTF-8"),
        (b"", "no function"),
        (b"BC\xc0\xdejunk", "bitcode"),
    ],
    ids=["typo", "utf-16", "empty", "bitcode"],
)
def test_bad_input_gets_a_message(tmp_path, content, said):
    (tmp_path / "a.ll").write_bytes(content)
    assert said in run("fuzz", "check", tmp_path / "a.ll", "--llvm", 22, status=2).stderr


def test_unsupported_is_named_and_never_passes():
    text = "define fp128 @f(fp128 %a) {\n%r = fadd fp128 %a, %a\nret fp128 %r\n}"
    (result,) = run_json("fuzz", "check", "-", "--target", "opt", "--llvm", 22, given=text, status=3)
    assert result["verdict"] == "unsupported" and "fp128" in result["detail"]


@pytest.mark.slow
def test_check_stores_nothing_unless_asked(tmp_path):
    run("fuzz", "check", NARROW_LSHR, "--llvm", 22, status=1, FUZZ_DB=str(tmp_path / "findings.db"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (("--llvm", 9), "10 to 22"),
        (("--llvm", "/nowhere"), "no opt and llc"),
        (("--target", "mips"), "wasm32"),
        (("--input", "i8 1"), "--input"),
        (("--flags", "-O3"), "--target"),
    ],
)
def test_a_wrong_option_gets_a_message(options, said):
    assert said in run("fuzz", "check", NARROW_LSHR, "--llvm", 22, *options, status=2).stderr


def test_flags_without_a_triple_are_added_to_the_target():
    (result,) = run_json("fuzz", "check", NARROW_LSHR, "--llvm", 22, "--target", "aarch64", "--flags=-O0")
    assert result["verdict"] == "tested"


def test_llvm_list_has_every_release(llvm):
    listed = run_json("fuzz", "llvm", "list")
    assert [each["release"] for each in listed] == list(range(10, 23)) and listed[-1]["version"] == llvm.version
