import subprocess

import pytest


class Repository:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.git("init", "--initial-branch=main")

    def git(self, *words):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        return subprocess.run(["git", *identity, *words], cwd=self.folder, capture_output=True, check=True).stdout

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def commit(self, files, message="Fold more"):
        self.write(files)
        self.git("add", ".")
        self.git("commit", "--allow-empty", "--cleanup=verbatim", "-m", message)

    def change(self, path, before, after, *options):
        """The diff of a commit that makes this change."""
        self.commit({path: before})
        self.commit({path: after})
        return self.git("diff", "HEAD~", *options)


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "llvm-project")
