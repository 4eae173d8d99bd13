"""The docs' commands run, and the docs cover what there is."""

import re
import shlex
import subprocess
import sys

import pytest
import typer

import fuzz.commands.app
import triage.commands.app
from oracles.registry import ORACLES
from oracles.targets.table import TARGETS
from tests.support import ROOT, run
from triage.finding import COLUMNS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)]


def leaves(command, path):
    children = getattr(command, "commands", None)
    return (
        [leaf for name, child in children.items() for leaf in leaves(child, (*path, name))]
        if children
        else [(path, command)]
    )


COMMANDS = dict(
    leaves(typer.main.get_command(fuzz.commands.app.app), ("fuzz",))
    + leaves(typer.main.get_command(triage.commands.app.app), ("triage",))
)


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    for folder in ("corpus", "docs"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block[2:30])
def test_the_commands_shown_run(workplace, block):
    lines = re.findall(r"^\$ (.*)", block, re.MULTILINE)
    assert lines
    for line in lines:
        run(*shlex.split(line, comments=True), status=1 if line.endswith("# exits 1") else 0)


def test_the_python_shown_runs(workplace):
    code = "\n".join(blocks("python"))
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "src miscompile" in output and "@llvm.fsh" in output and "examples passed" in output


def test_commands_that_are_too_long_to_run_use_real_options():
    lines = [shlex.split(line, comments=True) for block in blocks("sh") for line in block.splitlines()]
    ours = [(path, words) for words in lines for path in COMMANDS if tuple(words[: len(path)]) == path]
    assert ours
    for path, words in ours:
        known = {name for param in COMMANDS[path].params for name in param.opts}
        assert {word for word in words if word.startswith("--")} <= known


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_each_command_and_option_has_help_and_docs(path):
    manual, command = (ROOT / "docs" / "commands.md").read_text(), COMMANDS[path]
    assert command.help and " ".join(path) in manual
    for param in command.params:
        listed = [name for name in param.opts if name.startswith("--") and not getattr(param, "hidden", False)]
        assert param.help and all(name in manual for name in listed)


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("database.md", COLUMNS),
        ("targets.md", TARGETS),
        (
            "missed-folds.md",
            [oracle for oracle in ORACLES if not oracle.judges_correctness and oracle != "instructions"],
        ),
        ("targets.md", ["instructions", "differential"]),
    ],
)
def test_reference_pages_are_complete(page, names):
    text = (ROOT / "docs" / page).read_text()
    assert [name for name in names if f"`{name}`" not in text] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def leads_somewhere(link):
        name, _, anchor = link.partition("#")
        file = page.parent / name if name else page
        return file.exists() and (not anchor or anchor in anchors(file))

    assert [link for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text()) if not leads_somewhere(link)] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_essay_shows_its_seed_and_a_variant_that_fails_as_it_says(tmp_path):
    essay = (ROOT / "docs" / "one-case.md").read_text()
    seed, variant, *_ = re.findall(r"```llvm\n(define.*?)```", essay, re.DOTALL)
    whole = (ROOT / "docs" / "one-case.ll").read_text()
    assert seed in whole
    (tmp_path / "variant.ll").write_text(whole.replace(seed, variant) + "declare void @use.i16(i16)\n")
    printed = run("fuzz", "check", tmp_path / "variant.ll", "--llvm", 22, "--target", "opt", status=1).stdout
    assert re.findall(r"```text\n(.*?)```", essay, re.DOTALL)[0] in printed
