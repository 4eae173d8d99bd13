"""Choose the seeds of a run from `--corpus` and `--patch`, and refuse those that are no use."""

from collections.abc import Sequence
from pathlib import Path

from fuzz.patches.patch import Patch
from fuzz.seeds import added
from fuzz.seeds.archives import folder_for
from fuzz.seeds.files import SeedFile, read_seeds
from fuzz.seeds.library import Kind, Library, built_in, checkout_of, library_at, of_checkout
from oracles.llvm.toolchain import Toolchain
from triage.commands.options import fail
from triage.output.terminal import tell


def libraries_for(
    sources: Sequence[str] | None,
    toolchains: Sequence[Toolchain],
    baseline: Toolchain | None,
    scratch: Path,
    checkout: Path | None = None,
) -> list[Library]:
    """Those that `--corpus` names. Otherwise the built-in corpus, what was added, and the checkout or each build's."""
    if not sources:
        checkouts = [checkout] if checkout else map(checkout_of, toolchains)
        return [built_in(toolchains, baseline), *added.libraries(), *filter(None, map(of_checkout, checkouts))]
    libraries = []
    for number, source in enumerate(sources):
        (scratch / str(number)).mkdir()
        place = folder_for(source, scratch / str(number))
        libraries.append(library_at(place, Kind.GIVEN))
        # A folder holds much that is no use, so only a file that was named has to be valid.
        if not place.is_dir() and (error := libraries[-1].read(str(place), toolchains[-1]).error):
            fail(error)
    files = (library.read(path, toolchains[-1]) for library in libraries for path in library.files)
    if any(library.files for library in libraries) and not any(file.seeds or file.is_module for file in files):
        fail("no function of --corpus can be used as a seed; give other files, or an empty folder")
    return libraries


def patched_tests(patch: Patch, toolchain: Toolchain) -> list[SeedFile]:
    files = [read_seeds(test.path, test.touched, toolchain, as_module=True) for test in patch.tests]
    for file in files:
        if file.error:
            tell(f"skipped what the patch adds to {file.error}")
    return files
