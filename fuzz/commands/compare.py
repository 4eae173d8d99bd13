"""`fuzz compare`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fuzz.commands.options import CFlags, Jobs, Llvm, Offline, split_flags, targets_for
from oracles.targets.table import BACK_ENDS, DEFAULT_TARGETS, TARGETS
from triage.commands.options import LLVM_HELP, ExitCode, JsonOption, exit_for, fail, option, user_errors
from triage.output import terminal
from triage.store.database import opened

if TYPE_CHECKING:
    from fuzz.compare import Compared

_USUAL_TARGETS = [name for name in DEFAULT_TARGETS if name in BACK_ENDS]
_FILES = "C, IR or bitcode, or folders of them. Default: the loops and kernels among the added seeds."
_TARGETS = f"{', '.join(TARGETS)} or all. May be repeated. Default: {', '.join(_USUAL_TARGETS)}."


def compare(
    baseline: Annotated[str, option(f"The older toolchain. {LLVM_HELP}", metavar="LLVM")],
    files: Annotated[list[Path] | None, typer.Argument(help=_FILES, show_default=False)] = None,
    llvm: Llvm = None,
    target: Annotated[list[str] | None, option(_TARGETS, metavar="TARGET")] = None,
    flags: Annotated[str | None, option("Further flags for one back end, such as -mcpu=haswell.")] = None,
    cflags: CFlags = None,
    db: Annotated[Path | None, option("Reduce each fault and slowdown, and store it here.", metavar="FILE")] = None,
    jobs: Jobs = None,
    offline: Offline = False,
    as_json: JsonOption = False,
) -> None:
    """Say what a newer toolchain gets wrong at -O2, and what it makes slower or faster."""
    from fuzz.commands.comparing import compare_all
    from fuzz.compare import Change, setup_for
    from oracles.llvm.fetch import Fetching, limited_to
    from oracles.llvm.releases import toolchain
    from reference.refinement.judgement import Kind

    words = split_flags(flags)
    targets = targets_for(target or (_USUAL_TARGETS if words is None else None), words)
    with user_errors(), limited_to(Fetching.NOTHING if offline else Fetching.ANYTHING):
        new, old = toolchain(llvm), toolchain(baseline)
        setups = [setup_for(new, old, name, words) for name in targets]
        with opened(db, create=True) if db else nullcontext() as database:
            results, has_bad_files = compare_all(
                files or [], setups, split_flags(cflags, "--cflags") or (), jobs, database
            )
    _print(results, as_json, with_files=len({result.file for result in results}) > 1)
    if has_bad_files:
        raise typer.Exit(ExitCode.USAGE)
    if all(result.verdict is Kind.UNSUPPORTED for result in results):
        fail("nothing was compared")
    kinds = {Change.SLOWER: Kind.MISSED_FOLD, Change.FASTER: Kind.TESTED, Change.SAME: Kind.TESTED}
    exit_for(kinds[each.verdict] if isinstance(each.verdict, Change) else each.verdict for each in results)


def _print(results: Sequence["Compared"], as_json: bool, *, with_files: bool) -> None:
    if as_json:
        fields = ("function", "target", "verdict", "baseline_cost", "cost", "detail", "file")
        terminal.print_json(
            [{name: getattr(x, name) for name in fields} | {"pass": x.pass_name or None} for x in results]
        )
        return
    for result in results:
        subject = f"{result.file}: " * with_files + f"@{result.function} on {result.target}"
        where = f" in {result.pass_name}" if result.pass_name else ""
        detail = f" ({result.detail})" if result.detail else ""
        print(terminal.printable(f"{subject}: {result.verdict}{where}{detail}"))
    if len(results) > 1:
        counts = Counter(result.verdict for result in results)
        print(", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
