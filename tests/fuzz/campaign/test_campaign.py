import pytest

from tests.support import run, run_json, spoiling_input, spoiling_output, wrapper

pytestmark = pytest.mark.slow

ARGUMENT = r"([^,<(]*(<[^>]*>[^,<(]*)*(\([^)]*\))?)"
SWAP_FSHR = spoiling_output(rf"s/(call .*@llvm\.fshr\.[a-z0-9]+\(){ARGUMENT}, {ARGUMENT},/\1\5, \2,/")
FUNNEL_SHIFTS = ("--cases", 100, "--jobs", 1, "--pattern", "funnel-shift", "--target", "opt")


@pytest.fixture
def campaign(tmp_path, empty):
    def go(*options, status=0, db="findings.db"):
        summary = run_json(
            "fuzz", "run", "--seed", 1, "--corpus", empty, "--db", tmp_path / db, *options, status=status
        )
        assert summary["errors"] == summary["pending"] == 0
        return summary, run_json("triage", "list", "--all", "--db", tmp_path / db)

    return go


def test_the_injected_fshr_swap_is_found_and_reduced(campaign):
    summary, found = campaign(*FUNNEL_SHIFTS, "--inject", "fshr-swap", "--llvm", 22)
    swaps = [each for each in found if each["culprit"] == "reference"]
    assert summary["cases"] == sum(summary["verdicts"]["opt"].values()) == 100
    assert 1 <= len(swaps) <= 3 and all(each["size"] <= 6 and "fshr" in each["output"] for each in swaps)


def test_the_fshr_swap_in_a_wrapper_is_found_and_reduced(campaign, tmp_path):
    _, found = campaign(*FUNNEL_SHIFTS, "--llvm", wrapper(tmp_path / "llvm", opt=SWAP_FSHR, traced=False))
    swaps = [each for each in found if each["kind"] == "miscompile" and "fshr" in each["output"]]
    assert 1 <= len(swaps) <= 3 and all(each["size"] <= 6 and each["culprit"] == "llvm" for each in swaps)
    assert not [each for each in found if each["culprit"] == "reference"]


@pytest.mark.parametrize(
    ("fold", "release", "target"),
    [
        ("splat-compare", 10, "opt"),
        ("funnel-shift", 11, "opt"),
        ("sink-bitselect", 16, "aarch64"),
        ("sink-splat-shift", 17, "wasm32"),
    ],
)
def test_each_fold_is_found_missing_and_reproduces(campaign, tmp_path, fold, release, target):
    _, found = campaign(
        "--cases", 20, "--llvm", release, "--target", target, "--pattern", fold, "--no-feedback", "--jobs", 1
    )
    (missed,) = (each for each in found if each["oracle"] == "reference")
    assert (missed["kind"], missed["pattern"], missed["target"]) == ("missed-fold", fold, target)
    run("triage", "repro", missed["id"], "--db", tmp_path / "findings.db", status=1)


def test_one_fault_on_two_releases_is_one_finding_and_is_new_once(campaign, tmp_path):
    aim = ("--target", "opt", "--pattern", "extract-bitcast-splat", "--no-feedback", "--jobs", 1)
    options = ("--cases", 20, "--llvm", 18, "--llvm", 22, *aim, "--fail-on-new")
    _, found = campaign(*options, status=1)
    (missed,) = (each for each in found if each["oracle"] == "reference")
    assert (missed["kind"], missed["pattern"]) == ("missed-fold", "extract-bitcast-splat")
    assert [version[:2] for version in missed["seen_on"]] == ["18", "22"]
    run("triage", "repro", missed["id"], "--db", tmp_path / "findings.db", status=1)
    assert campaign(*options)[0]["new_findings"] == 0


def test_only_a_fault_that_the_baseline_lacks_fails_the_run(campaign, tmp_path):
    patterns = ("--pattern", "random", "--pattern", "extract-bitcast-splat")  # LLVM 22 lacks this fold.
    options = ("--cases", 120, "--jobs", 1, *patterns, "--target", "opt", "--baseline", 22, "--fail-on-new")
    summary, found = campaign(*options, "--llvm", 22, db="plain.db")
    assert summary["new_findings"] and not any(each["not_in_baseline"] for each in found)
    spoiled = wrapper(tmp_path / "llvm", opt=spoiling_input("s/= ashr (exact )?/= lshr /"))
    _, found = campaign(*options, "--llvm", spoiled, status=1)
    marked = [each for each in found if each["not_in_baseline"]]
    assert len(marked) == 1 < len(found) and "ashr" in marked[0]["ir"]
    assert "* " in run("triage", "list", "--db", tmp_path / "findings.db").stdout


def test_verdicts_do_not_depend_on_the_number_of_workers(campaign):
    aim = ("--pattern", "random", "--no-feedback", "--target", "opt", "--target", "x86-64")
    options = ("--cases", 250, "--llvm", 22, *aim)
    one, three = (campaign(*options, "--jobs", jobs, db=f"{jobs}.db")[0] for jobs in (1, 3))
    assert one["verdicts"] == three["verdicts"] and one["verdicts_by_pattern"] == three["verdicts_by_pattern"]


def test_a_blind_oracle_stops_the_run(tmp_path):
    blind = wrapper(tmp_path / "llvm", opt='if grep -q "or i32 %a, %b" $ir; then exit 0; fi; $real "$@" <$ir')
    said = run("fuzz", "run", "--cases", 10, "--llvm", blind, "--db", tmp_path / "f.db", status=2).stderr
    assert "refinement oracle missed a planted fault" in said
