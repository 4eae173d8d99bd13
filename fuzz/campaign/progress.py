"""What a run shows while it goes and when it ends. A terminal gets a live line, a log plain ones."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import count

from rich.console import Console
from rich.live import Live
from rich.progress import Progress as Bar
from rich.text import Text

from fuzz.campaign.focus.aim import FocusReach
from fuzz.campaign.sources import FOLD_NAMES
from fuzz.campaign.statistics import Statistics
from fuzz.campaign.trial import ProofCount
from reference.refinement.judgement import Kind
from triage.finding import Finding
from triage.output.terminal import plural, printable, table

_SECONDS_BETWEEN_LOG_LINES = 30
_LEAST_BETWEEN_LOG_LINES = 100
_FOCUS_LINES = 20


class Progress:
    def __init__(self, console: Console, live: Live | None) -> None:
        self._console, self._live, self._logged = console, live, 0.0

    def say(self, message: str) -> None:
        self._console.print(Text(printable(message)), soft_wrap=True)

    def found(self, finding: Finding) -> None:
        message = f"new finding {finding.id}: {finding.title}"
        if finding.needs_undef:
            message += " (needs undef)"
        if finding.not_in_baseline:
            message += " (not in the baseline)"
        if finding.upstream:
            message += f" ({finding.match.text})"
        self.say(message)

    def update(self, statistics: Statistics) -> None:
        limits, elapsed = statistics.request.limits, statistics.budget.elapsed
        left = f", {timedelta(seconds=int(max(limits.seconds - elapsed, 0)))} left" if limits.seconds else ""
        verdicts = ", ".join(f"{number:,} {kind}" for kind, number in statistics.verdicts.items())
        cases = f"{statistics.cases:,} of {limits.cases:,}" if limits.cases else f"{statistics.cases:,}"
        line = (
            f"{timedelta(seconds=int(elapsed))}{left}"
            f"  {cases} cases ({statistics.cases / max(elapsed, 1):,.0f}/s)"
            f"  {len(statistics.new_findings)} new"
            f"  {statistics.failures['repeats']:,} repeats  {statistics.waiting} to reduce"
        )
        if statistics.blocks_reached:
            line += f"  {statistics.blocks_reached:,} blocks"
        if (read := statistics.seed_files[0]) < statistics.seed_files[1]:
            line += f"  {read:,} of {statistics.seed_files[1]:,} seed files read"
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


@contextmanager
def counting(total: int, what: str, verbs: tuple[str, str] = ("Reading", "Read")) -> Iterator[Callable[[], None]]:
    """Gives a function to call for each thing that is done. A terminal gets a bar, and a log a line for each tenth."""
    console, done = Console(stderr=True), count(1)
    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(f"{verbs[0]} {total:,} {what}", total=total)

        def advance() -> None:
            bar.advance(task)
            if next(done) % max(total // 10, _LEAST_BETWEEN_LOG_LINES) == 0 and not console.is_terminal:
                console.print(f"{verbs[1]} {bar.tasks[task].completed:,.0f} of {total:,} {what}", highlight=False)

        yield advance


def summary_lines(statistics: Statistics) -> Iterator[str]:
    summary = statistics.summary()
    stopped = "Stopped after " if statistics.stopped_early else ""
    versions = ", ".join(summary["llvm"])
    cases, seconds = summary["cases"], summary["seconds"]
    yield f"{stopped}{cases:,} cases in {seconds:,.0f} s on LLVM {versions}, seed {summary['seed']}\n"
    verdicts = {**summary["verdicts"], "reference": summary["reference"]}
    kinds = [kind for kind in Kind if any(kind in counts for counts in verdicts.values())]
    yield from table(
        ["", *kinds], [[target, *(counts.get(kind, 0) for kind in kinds)] for target, counts in verdicts.items()]
    )
    yield from _fold_lines(statistics)
    if summary["undecided"]:
        yield "\nUnknown or unsupported, most often:"
        yield from (f"{count:8,}  {printable(reason)}" for reason, count in list(summary["undecided"].items())[:3])
    if spent := sum(statistics.stages.values()):
        shares = (
            f"{name} {seconds / spent:.0%}"
            for name, seconds in summary["cpu_by_stage"].items()
            if seconds > spent / 200
        )
        yield f"\nCPU, {spent:,.0f} s: {', '.join(shares)}"
    if asked := statistics.total.proofs.total():
        proved = statistics.total.proofs[ProofCount.PROVED]
        yield f"Z3 proved {proved / asked:.1%} of the {asked:,} changed functions without loops"
    seeds = summary["seeds"]
    skipped = "".join(f"; {count:,} {reason}" for reason, count in seeds["skipped"].items())
    yield f"Seeds: {seeds['used']:,} used{skipped}"
    if statistics.blocks_reached:
        new_blocks = sum(each.new for each in statistics.blocks)
        yield f"Blocks reached: {statistics.blocks_reached:,}, of which {new_blocks:,} are new. `fuzz reach` has more."
    for each in statistics.focus:
        yield from _focus_lines(each)
    if (score := statistics.checks.score()).tried:
        yield f"Mutants: {score.tried:,} tried, {score.wrong:,} caught miscompiling. `fuzz review` has more."
    if counted := [f"{count:,} {what}" for what, count in statistics.failures.items() if count]:
        yield f"Other failures: {'; '.join(counted)}"
    if statistics.waiting:
        yield f"Failures that are stored but not reduced yet: {statistics.waiting}. The next run goes on with them"
    if statistics.not_followed_up:
        yield f"Findings that are not followed up yet: {statistics.not_followed_up}. The next run goes on with them"
    if statistics.error_count:
        yield f"{statistics.error_count} errors in foldfuzz itself, kept for `triage runs --json`:"
        yield from (f"  {printable(error)}" for error in statistics.errors)
    new = len(statistics.new_findings)
    reported = sum(bool(finding.upstream) for finding in statistics.new_findings)
    upstream = f", {reported} of them reported upstream already" if reported else ""
    yield f"\n{new} new {plural(new, 'finding')}{upstream}. `triage list` shows them all."


def _fold_lines(statistics: Statistics) -> Iterator[str]:
    """For each of the five folds that the run tried: its cases, where LLVM misses it, and its faults."""
    tried = [name for name in FOLD_NAMES if statistics.total.cases[name]]
    rows = []
    for name in tried:
        own = {key: n for key, n in statistics.total.verdicts.items() if key.pattern == name}
        kinds: Counter[Kind] = Counter()
        for key, number in own.items():
            kinds[key.kind] += number
        missed = sorted({target for target, fold in statistics.total.missed_folds if fold == name})
        faults = kinds[Kind.MISCOMPILE] + kinds[Kind.CRASH] + kinds[Kind.HANG]
        rows.append((name, statistics.total.cases[name], kinds[Kind.CORRECT], faults, ", ".join(missed) or "-"))
    if rows:
        yield ""
        yield from table(["fold", "cases", "proved", "faults", "missed on"], rows)


def _focus_lines(focus: FocusReach) -> Iterator[str]:
    entered = [each for each in focus.functions if len(each.reached)]
    missed = [each for each in focus.functions if not len(each.reached)]
    reached, blocks = sum(len(each.reached) for each in entered), sum(len(each.blocks) for each in focus.functions)
    yield (
        f"\nFocus on LLVM {focus.llvm}: {reached:,} of {blocks:,} blocks,"
        f" in {len(entered):,} of {len(focus.functions):,} functions"
    )
    for each in entered[:_FOCUS_LINES]:
        yield f"  {len(each.reached):,} of {len(each.blocks):,}: {printable(each.function)}"
    yield from (f"  never entered: {printable(each.function)}" for each in missed[:_FOCUS_LINES])
    if max(len(entered), len(missed)) > _FOCUS_LINES:
        yield "  and more, which --json and `fuzz reach --match` list"
    for changed in focus.absent:
        yield f"  inlined away, or not in this build: {printable(changed.name)} of {printable(changed.file)}"
