"""What `fuzz check` tries when it is given no flags."""

import random
import subprocess

import pytest

import corpus
from fuzz.campaign.machine_flags import draw_flags
from fuzz.check_plan import Request, plan_for
from oracles.llvm.cpus import listed_for
from oracles.modules.source import source_of
from oracles.targets.flags import values_of
from oracles.targets.table import BACK_ENDS
from tests.support import ROOT, run, run_json

SUM = "define i32 @f(i32 %a, i32 %b) #0 {\n%r = add i32 %a, %b\nret i32 %r\n}\n"
DATA = ROOT / "tests" / "data" / "real-world"


def file_for(triple, attributes):
    return f'target triple = "{triple}"\n{SUM}attributes #0 = {{ nounwind {attributes} }}\n'


def tried(llvm, text):
    return [
        (setup.target.name, " ".join(setup.flags)) for setup in plan_for(source_of(text, llvm), Request(llvm)).plain
    ]


def test_a_file_with_no_triple_goes_to_each_back_end_at_common_cpus(llvm):
    setups = tried(llvm, SUM.replace("#0", ""))
    assert {name for name, _ in setups} == {"opt", *BACK_ENDS}
    assert ("x86-64", "-mtriple=x86_64-linux-gnu -mcpu=skylake-avx512 -O2") in setups


def test_a_files_own_triple_and_features_are_followed(llvm):
    text = file_for("aarch64-unknown-linux-android21", '"target-cpu"="generic" "target-features"="+neon,+sve"')
    own = "-mtriple=aarch64-unknown-linux-android21 -mcpu=generic -mattr=+neon,+sve -O2"
    assert tried(llvm, text)[1:] == [("aarch64-sve", own)]


@pytest.mark.parametrize(
    ("triple", "features"),
    [("wasm32-unknown-emscripten", "+bulk-memory-opt"), ("aarch64-linux-android21", "+outline-atomics")],
)
def test_a_feature_that_adds_no_instruction_does_not_keep_code_from_running(tmp_path, triple, features):
    (tmp_path / "f.ll").write_text(file_for(triple, f'"target-features"="{features}"'))
    assert run_json("fuzz", "check", tmp_path / "f.ll", "--llvm", 22)[1]["verdict"] == "tested"


def test_code_for_another_system_is_judged_as_linux_code_and_says_so(tmp_path):
    (tmp_path / "f.ll").write_text(file_for("arm64-apple-macosx14.0.0", '"target-cpu"="apple-m1"'))
    result = run_json("fuzz", "check", tmp_path / "f.ll", "--llvm", 22)[1]
    assert result["verdict"] == "tested" and "not judged under -mtriple=arm64-apple" in result["detail"]


def test_a_triple_with_no_machine_is_only_compiled(tmp_path):
    (tmp_path / "f.ll").write_text(file_for("hexagon-linux-musl", ""))
    result = run_json("fuzz", "check", tmp_path / "f.ll", "--llvm", 22, status=3)[1]
    assert (result["target"], result["verdict"]) == ("other", "unknown") and "hexagon" in result["detail"]


@pytest.mark.slow
def test_a_folder_gives_its_ir_and_its_c_for_each_machine(tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "include" / "word.h").write_text("typedef long word;")
    (tmp_path / "a.c").write_text('#include "word.h"\nword twice(word a) { return TIMES * a; }')
    (tmp_path / "b.ll").write_text(SUM.replace("#0", ""))
    words = ("--llvm", 22, "--target", "wasm32", "--target", "aarch64", "--cflags", "-DTIMES=2", "--jobs", 1)
    results = run_json("fuzz", "check", tmp_path, *words)
    assert [(each["function"], each["verdict"]) for each in results] == [("twice", "tested")] * 2 + [
        ("f", "tested")
    ] * 2


def test_a_folder_with_nothing_to_check_is_an_error(tmp_path):
    assert "has no .ll" in run("fuzz", "check", tmp_path, "--llvm", 22, status=2).stderr


def test_campaigns_draw_cpus_and_features_from_llc(llvm):
    back_end, draws = BACK_ENDS["s390x"], random.Random(1)
    drawn = [draw_flags(llvm, back_end, draws) for _ in range(120)]
    cpus = {cpu for flags in drawn for cpu in values_of(flags, "mcpu")}
    features = {each for flags in drawn for listed in values_of(flags, "mattr") for each in listed.split(",")}
    assert set(back_end.common_cpus) < cpus <= set(listed_for(llvm, ("-mtriple=s390x",)).cpus)
    assert features and "+soft-float" not in features


@pytest.mark.slow
@pytest.mark.parametrize("name", ["wasm-pair-result", "mve-variadic-vector"])
def test_a_miscompiled_module_is_stored_reproduced_and_exported(tmp_path, name):
    path, database = DATA / f"{name}.ll", ("--db", tmp_path / "f.db")
    run("fuzz", "check", path, "--llvm", 22, "--flags", corpus.headers(path)["flags"], *database, status=1)
    (finding,) = run_json("triage", "list", *database)
    assert (finding["kind"], finding["oracle"]) == ("miscompile", "differential") and finding["expect"] != finding[
        "got"
    ]
    run("triage", "repro", 1, *database, status=1)
    run("triage", "export", 1, "--out", tmp_path / "out", *database)
    assert subprocess.run([tmp_path / "out" / "repro.sh"], capture_output=True).returncode == 0
    assert "comparing builds" in (tmp_path / "out" / "report.md").read_text()
