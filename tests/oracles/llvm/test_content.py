import os
import shutil
from pathlib import Path

import psutil
import pytest

from oracles.errors import ToolError
from oracles.llvm.releases import toolchain
from oracles.modules.examine import examine_module
from oracles.registry import correctness_setup
from tests.support import on_seeing, run, run_json, wrapper


def test_the_content_includes_the_tool_and_the_library_behind_a_wrapper(tmp_path):
    names = [Path(file.path).name for file in toolchain(str(wrapper(tmp_path / "llvm"))).content]
    assert names.count("opt") == 2 and any(name.startswith("libLLVM") for name in names)
    assert not any(name.startswith("libc.") for name in names)


def test_a_library_that_changes_stops_the_work_and_one_that_is_only_touched_does_not(tmp_path):
    library = Path(shutil.copy(any_small_library(), tmp_path / "libextra.so"))
    folder = wrapper(tmp_path / "llvm")
    script = (folder / "opt").read_text()
    (folder / "opt").write_text(script.replace("\n", f"\nexport LD_PRELOAD={library}\n", 1))
    setup = correctness_setup(toolchain(str(folder)), "opt")

    os.utime(library, (0, 0))
    assert examine_module(setup, "").passed
    library.write_bytes(library.read_bytes() + b"rebuilt")
    with pytest.raises(ToolError, match=r"changed while it was in use \(.*libextra"):
        examine_module(setup, "")


@pytest.mark.slow
def test_a_rebuild_during_a_run_stops_it_and_the_next_run_finds_the_true_crash(tmp_path, empty):
    (empty / "seed.ll").write_text("define void @f() {\n  fence acquire\n  ret void\n}\n")
    # Only what llvm-reduce prints has a ModuleID, so the rebuild comes while the crash is being reduced.
    rebuild_once = f"grep -q ModuleID $ir && mkdir {tmp_path}/rebuilt && echo '# new' >>$0 && exit 127"
    llvm = wrapper(tmp_path / "llvm", opt=on_seeing("fence acquire", f"{rebuild_once}; kill -SEGV $$"))
    options = ("--cases", 1, "--jobs", 1, "--llvm", llvm, "--target", "opt", "--db", tmp_path / "f.db")
    assert "changed while it was in use" in run("fuzz", "run", *options, "--corpus", empty, status=2).stderr
    assert not run_json("triage", "list", "--kind", "crash", "--db", tmp_path / "f.db")

    (empty / "seed.ll").unlink()
    run("fuzz", "run", *options, "--corpus", empty)
    (finding,) = run_json("triage", "list", "--kind", "crash", "--db", tmp_path / "f.db")
    assert finding["title"].endswith("fence: SIGSEGV")


def any_small_library():
    return next(each.path for each in psutil.Process().memory_maps() if Path(each.path).name.startswith("libz.so"))
