"""Read the seeds of `--corpus` and `--patch`, and tell the user what was left out."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import corpus
from fuzz.campaign.focus.patch import Patch
from fuzz.campaign.seeds import Seeds
from fuzz.commands.ir_files import located
from fuzz.generate.seeds import Corpus, files_in, load_corpus
from oracles.llvm.toolchain import Toolchain
from triage.commands.options import fail
from triage.output.terminal import tell


def read_seeds(paths: Sequence[Path] | None, patch: Patch | None, toolchain: Toolchain) -> Seeds:
    given = _users_corpus(paths, toolchain) if paths else load_corpus(corpus.files(), toolchain, with_modules=False)
    tests = patch.tests if patch else {}
    patched = _patched_tests(tests, toolchain)
    unusable = [name for name in tests if all(module.path != name for module in patched.modules)]
    return Seeds(
        functions=(*patched.seeds, *given.seeds),
        modules=(*patched.modules, *given.modules),
        from_patch=frozenset(patched.seeds),
        built_in=frozenset(() if paths else given.seeds),
        uses=given.functions + patched.functions,
        invalid_files=len(given.invalid) + len(patched.invalid),
        patch_tests=tuple(patched.modules),
        left_out=(*(patch.left_out if patch else ()), *(f"LLVM rejects what is added to {name}" for name in unusable)),
    )


def _users_corpus(paths: Sequence[Path], toolchain: Toolchain) -> Corpus:
    """A folder of LLVM's tests holds much that is no use, so only a file that was named has to be valid."""
    loaded = load_corpus(paths, toolchain)
    for path, error in loaded.invalid.items():
        if path in paths:
            fail(located(path, error))
        tell(f"skipped {located(path, error)}")
    if any(files_in(paths)) and not loaded.seeds and not loaded.modules:
        fail("no function of --corpus can be used as a seed; give other files, or an empty folder")
    return loaded


def _patched_tests(tests: Mapping[str, str], toolchain: Toolchain) -> Corpus:
    with tempfile.TemporaryDirectory() as folder:
        names = {Path(folder, f"{number}.ll"): name for number, name in enumerate(tests)}
        for path, name in names.items():
            path.write_text(tests[name], encoding="utf-8")
        loaded = load_corpus(list(names), toolchain)
    for path, error in loaded.invalid.items():
        tell(f"skipped what the patch adds to {names[path]}: {error.message}")
    loaded.modules = [module._replace(path=names[Path(module.path)]) for module in loaded.modules]
    return loaded
