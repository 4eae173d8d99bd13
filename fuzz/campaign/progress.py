"""What a run shows while it goes and when it ends. A terminal gets a live line, a log plain ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.text import Text

from fuzz.campaign.tally import Tally
from oracles.verdict import VERDICTS
from triage.finding import Finding
from triage.terminal import printable, table

_SECONDS_BETWEEN_LOG_LINES = 30


class Progress:
    def __init__(self, console: Console, live: Live | None) -> None:
        self._console, self._live, self._logged = console, live, 0.0

    def say(self, message: str) -> None:
        self._console.print(Text(printable(message)), soft_wrap=True)

    def found(self, finding: Finding) -> None:
        marks = " (needs undef)" * finding.needs_undef + " (not in the baseline)" * bool(finding.not_in_baseline)
        self.say(f"new finding {finding.id}: {finding.title}{marks}")

    def update(self, tally: Tally) -> None:
        plan, elapsed = tally.plan, tally.elapsed
        left = f", {timedelta(seconds=int(max(plan.seconds - elapsed, 0)))} left" if plan.seconds else ""
        verdicts = ", ".join(f"{count:,} {kind}" for kind, count in tally.verdicts.items())
        line = (
            f"{timedelta(seconds=int(elapsed))}{left}"
            f"  {tally.cases:,}{f' of {plan.cases:,}' if plan.cases else ''} cases ({tally.cases / elapsed:,.0f}/s)"
            f"  {len(tally.news)} new  {tally.failures['repeats']:,} repeats  {tally.waiting} to reduce"
        )
        if self._live:
            self._live.update(Text.assemble((line, "bold"), f"\n{verdicts}"))
        elif elapsed > self._logged + _SECONDS_BETWEEN_LOG_LINES:
            self._logged = elapsed
            self.say(f"{line}  ({verdicts})" if verdicts else line)


@contextmanager
def shown() -> Iterator[Progress]:
    console = Console(stderr=True)
    if console.is_terminal:
        with Live("checking the oracles", console=console, transient=True) as live:
            yield Progress(console, live)
    else:
        yield Progress(console, None)


def summary_lines(tally: Tally) -> Iterator[str]:
    summary = tally.summary()
    stopped = "Stopped after " if tally.stopped_early else ""
    versions = ", ".join(summary["llvm"])
    yield f"{stopped}{tally.cases:,} cases in {summary['seconds']:,.0f} s on LLVM {versions}, seed {summary['seed']}\n"
    verdicts = {**summary["verdicts"], "reference": summary["reference"]}
    kinds = [kind for kind in VERDICTS if any(kind in counts for counts in verdicts.values())]
    yield from table(
        ["", *kinds], [[target, *(counts.get(kind, 0) for kind in kinds)] for target, counts in verdicts.items()]
    )
    if summary["undecided"]:
        yield "\nUnknown or unsupported, most often:"
        yield from (f"{count:8,}  {printable(reason)}" for reason, count in list(summary["undecided"].items())[:3])
    if spent := sum(tally.stages.values()):
        shares = (
            f"{name} {seconds / spent:.0%}"
            for name, seconds in summary["cpu_by_stage"].items()
            if seconds > spent / 200
        )
        yield f"\nCPU, {spent:,.0f} s: {', '.join(shares)}"
    if asked := tally.total.proofs.total():
        yield f"Z3 proved {tally.total.proofs['proved'] / asked:.1%} of the {asked:,} changed functions without loops"
    if counted := [f"{count:,} {what}" for what, count in tally.failures.items() if count]:
        yield f"Other failures: {'; '.join(counted)}"
    if tally.waiting:
        yield f"{tally.waiting} failures are stored but not reduced yet; the next run goes on with them"
    if tally.error_count:
        yield f"{tally.error_count} errors in foldfuzz itself, kept for `triage runs --json`:"
        yield from (f"  {printable(error)}" for error in tally.errors)
    yield f"\n{len(tally.news)} new finding{'s' * (len(tally.news) != 1)}. `triage list` shows them all."
