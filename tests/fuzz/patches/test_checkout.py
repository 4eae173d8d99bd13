import pytest

from fuzz.patches.checkout import diff_since
from fuzz.patches.reading import read_patch
from oracles.errors import ToolError


def source(name, value):
    return {f"llvm/lib/{name}.cpp": f"int {name}() {{\n  return {value};\n}}\n"}


def test_the_change_since_a_branch_is_all_of_ours_and_none_of_its_own(repository):
    repository.commit(source("committed", 0) | source("unsaved", 0) | source("upstream", 0))
    repository.git("branch", "work")
    repository.commit(source("upstream", 1))
    repository.git("switch", "work")
    repository.commit(source("committed", 1))
    repository.write(source("unsaved", 1) | {"llvm/test/new.ll": "define void @f() {\n  ret void\n}\n", "notes": "x"})
    for setting in ("color.ui=always", "diff.noprefix=true", "diff.external=false", "diff.relative=true"):
        repository.git("config", *setting.split("="))
    status = repository.git("status", "--porcelain")
    diff = diff_since(repository.folder, "main")
    assert diff == diff_since(repository.folder / "llvm", "main") and b"\x1b" not in diff and b"notes" not in diff
    patch = read_patch(diff, "the change", repository.folder)
    assert [each.name for each in patch.changed] == ["committed", "unsaved"]
    assert [each.path for each in patch.tests] == ["llvm/test/new.ll"]
    assert repository.git("status", "--porcelain") == status


def test_each_reason_for_having_no_diff_is_named(repository, tmp_path):
    repository.commit(source("same", 0))
    (tmp_path / "tarball").mkdir()
    for checkout, revision, cause in (
        (repository.folder, "HEAD", "nothing in .* has changed since HEAD"),
        (repository.folder, "missing", "has no revision missing"),
        (repository.folder, "--all", "has no revision --all"),
        (tmp_path / "tarball", "HEAD", "is not a git checkout"),
        (tmp_path / "absent", "HEAD", "is not a folder"),
    ):
        with pytest.raises(ToolError, match=cause):
            diff_since(checkout, revision)
