"""The first question, which needs no reduction: is a failure shown to be one more sighting of a finding?"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from oracles.differential.builds import at_level
from oracles.differential.judge import builds_differ
from oracles.failure import AnyFailure, Failure, ModuleFailure
from oracles.oracle import Oracle
from oracles.registry import examine
from oracles.setup import CONCRETE, QUICK, Setup
from oracles.symptom import Breakdown
from oracles.targets.flags import DEFAULT_LEVEL, level_flags
from oracles.targets.opt import REFERENCE
from oracles.targets.table import target_named
from oracles.targets.target import Tool
from reference.ir import edit
from reference.ir.function import Function, Instruction, Param
from reference.refinement.judgement import Aspect, Kind
from triage.conventions import conventions_of, without_conventions
from triage.group.known import Known
from triage.group.matching import families, occurrences
from triage.group.needs import hazards_of, without_hazards
from triage.locate.disabling import Effect, effects_of_disabling, entries_of, has_gone
from triage.locate.frames import top_frames

# Each finding that a failure is put to costs a run of the tool. A later one is seldom the right one. Not measured.
_MOST_TRIED = 3
# A cure is tried on a failure with this share of a reproducer's kinds of operation. A guess.
_SHARE_OF_OPERATIONS = 0.5


def recognise(failures: Sequence[AnyFailure], known: Iterable[Known], *, not_in_baseline: bool) -> list[Known | None]:
    """A fault that a baseline lacks repeats only another."""
    peers = [each for each in known if each.not_in_baseline == not_in_baseline]
    found = [_by_message_or_frames(failure, peers) or _by_conventions(failure, peers) for failure in failures]
    candidates = {
        place: (failure, resembled(failure, peers))
        for place, failure in enumerate(failures)
        if not found[place] and isinstance(failure, Failure)
    }
    for turn in range(_MOST_TRIED):
        claims: dict[tuple[Setup, int], dict[int, Failure]] = defaultdict(dict)
        for place, (failure, findings) in candidates.items():
            if not found[place] and turn < len(findings):
                claims[failure.setup, findings[turn].id][place] = failure
        for (setup, number), claimed in claims.items():
            finding = next(each for each in peers if each.id == number)
            for place in _explained_by(finding, setup, claimed) if finding.is_in(setup) else ():
                found[place] = finding
    return found


def _is_on(finding: Known, setup: Setup) -> bool:
    return finding.is_for(setup) or finding.target in (setup.target.fallback, setup.target.working_name(setup.flags))


def _by_message_or_frames(failure: AnyFailure, peers: Sequence[Known]) -> Known | None:
    setup, symptom = failure.setup, failure.verdict.symptom
    if not (symptom.names_its_cause or symptom.fold):
        frames = top_frames(setup, failure.verdict)
        return next((each for each in peers if frames and each.frames == frames), None)
    same = [each for each in peers if each.symptom == symptom]
    if symptom.fold:
        return next((x for x in same if (x.oracle, target_named(x.target).tool) == (setup.oracle, setup.tool)), None)
    if symptom.breakdown is not Breakdown.FATAL_ERROR or not isinstance(failure, Failure):
        return next((each for each in same if _is_on(each, setup)), None)
    # One such message serves each operation that a legalizer lacks, and most back ends share that legalizer.
    present = families(failure.function)
    same = [x for x in same if not x.reproducers or any(families(form) <= present for form in x.reproducers)]
    own = (each for each in same if _is_on(each, setup))
    return next(chain(own, (each for each in same if each.says_the_same_in(setup))), None)


def _by_conventions(failure: AnyFailure, peers: Sequence[Known]) -> Known | None:
    """A miscompiled module repeats a finding of its back end if it is right without that finding's conventions."""
    if not isinstance(failure, ModuleFailure) or failure.setup.oracle is not Oracle.DIFFERENTIAL:
        return None
    setup, text = failure.setup, failure.text
    used = set(conventions_of(setup.target, setup.flags, text))
    for each in (x for x in peers if x.conventions and set(x.conventions) <= used and _is_on(x, setup)):
        if _is_at_its_level(each, failure) and not builds_differ(*without_conventions(setup, text, each.conventions)):
            return each
    return None


def _is_at_its_level(finding: Known, failure: ModuleFailure) -> bool:
    """Whether reduction would leave it at the finding's level. `-O0` lowers calls with code of its own."""
    setup = failure.setup
    if level_flags(finding.flags) == level_flags(setup.flags):
        return True
    return DEFAULT_LEVEL in finding.flags and builds_differ(at_level(setup, DEFAULT_LEVEL), failure.text)


def resembled(failure: Failure, peers: Sequence[Known]) -> list[Known]:
    """The findings that could explain the failure, the likeliest first."""
    function, symptom = failure.function, failure.verdict.symptom
    if symptom.names_its_cause or symptom.fold:
        return []
    hazards, present, ranked = hazards_of(function), families(function), []
    for each in peers:
        if not each.reproducers or not _is_wrong_alike(each, failure) or not hazards_of(each.reproducers[0]) <= hazards:
            continue
        share = max(len(families(form) & present) / max(len(families(form)), 1) for form in each.reproducers)
        matches = share == 1 and bool(_sites(each, function))
        if matches or (each.cure_is_enough and share >= _SHARE_OF_OPERATIONS):
            ranked.append(((matches, share, _is_on(each, failure.setup), each.reproducers[0].size), each))
    return [each for _, each in sorted(ranked, key=lambda pair: pair[0], reverse=True)]


def _is_wrong_alike(finding: Known, failure: Failure) -> bool:
    """Two faults of `opt` may lie in one instruction, and differ only in how they are wrong."""
    setup, verdict = failure.setup, failure.verdict
    is_ours = finding.target == REFERENCE.name
    if finding.oracle is not setup.oracle or is_ours != (setup.tool is Tool.REFERENCE):
        return False
    if verdict.is_breakdown or finding.symptom.breakdown:
        return finding.symptom.breakdown is verdict.symptom.breakdown
    if verdict.kind is Kind.MISSED_FOLD:
        # Any slowdown goes once its loop is cut out, so on a back end that shows nothing.
        return setup.tool is Tool.OPT and _is_on(finding, setup)
    aspects = {finding.symptom.aspect, verdict.symptom.aspect} - {Aspect.MEMORY, Aspect.CALL}
    return finding.kind is verdict.kind and (len(aspects) <= 1 or setup.tool is not Tool.OPT)


def _explained_by(finding: Known, setup: Setup, failures: dict[int, Failure]) -> Iterator[int]:
    """Those that fail with no hazard but the finding's, and pass without its cure or else without its part."""
    failures = dict(_needing_no_more(finding, setup, failures))
    if entries := entries_of(setup, finding.cure):
        effects = effects_of_disabling(entries, list(failures.values())) if failures else ()
        yield from (place for place, effect in zip(failures, effects, strict=True) if effect is Effect.CURES)
        return
    sites = {place: found for place, each in failures.items() if (found := _sites(finding, each.function))}
    rests = {place: _without(failures[place].function, found) for place, found in sites.items()}
    yield from (place for place, rest in rests.items() if not rest.size)
    tried = {place: rest for place, rest in rests.items() if rest.size}
    for place, verdict in zip(tried, examine(setup, list(tried.values()), QUICK) if tried else (), strict=True):
        if has_gone(failures[place].verdict, verdict):
            yield place


def _needing_no_more(finding: Known, setup: Setup, failures: dict[int, Failure]) -> Iterator[tuple[int, Failure]]:
    own = hazards_of(finding.reproducers[0])
    plainer = {
        place: without_hazards(each.function, hazards_of(each.function) - own) for place, each in failures.items()
    }
    changed = {place: function for place, function in plainer.items() if function != failures[place].function}
    yield from ((place, each) for place, each in failures.items() if place not in changed)
    inputs = {function: failures[place].input for place, function in changed.items()}
    verdicts = examine(setup, list(changed.values()), CONCRETE._replace(hint=inputs.get)) if changed else ()
    yield from ((place, failures[place]) for place, verdict in zip(changed, verdicts, strict=True) if verdict.is_fault)


def _sites(finding: Known, function: Function) -> list[Instruction]:
    return [site for reproducer in finding.reproducers for site in occurrences(reproducer, function)]


def _without(function: Function, sites: list[Instruction]) -> Function:
    """The function without the sites, and with an argument for the value of each."""
    # A site that gives a pair stays, since a pair cannot be an argument.
    values = list({site.name: site for site in sites if site.name and site.type.kind != "pair"}.values())
    gone = values + [site for site in sites if not site.name]
    rest = edit.expand(function, lambda each: () if each in gone else (each,))
    rest = rest._replace(params=(*rest.params, *(Param(site.type, site.name) for site in values)))
    return edit.remove_unused_params(edit.remove_dead_code(rest))
