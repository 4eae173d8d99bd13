"""One line that says where a finding is, and what goes wrong."""

from collections.abc import Collection

from oracles.modules.outline import Outline
from oracles.oracle import Oracle
from reference.ir.control_flow import has_loop
from reference.ir.function import Function
from reference.ir.types import format_type
from reference.refinement.judgement import Kind
from triage.case import Case
from triage.finding import VERBS, Culprit
from triage.group.loops import constructs_of
from triage.group.matching import steps_of
from triage.group.needs import Hazard, Wrong, constant_in, has_signalling_nan, hazards_of, is_signalling, wrongness
from triage.impact import Factor
from triage.oddness import main_type, takes_a_bit_as_a_number

_MOVERS = frozenset({"extractelement", "insertelement", "shufflevector", "bitcast", "zext", "sext", "trunc", "phi"})
# Nearly any reduced module has some of these, whatever its fault.
_IN_ANY_MODULE = frozenset({"ret", "br", "unreachable", "call", "phi", "getelementptr", "extractvalue", "freeze"})
_IN_ANY_LOOP = ("phi", "load", "store", "add", "icmp", "sext")
_OPS_IN_A_TITLE = 5
_MISSED_FOLD_TITLES = {
    Oracle.REFERENCE: "{target} misses {what}",
    Oracle.HARMFUL: "{what} makes {target} code worse",
    Oracle.SINKING: "{target} does not sink {what}",
    Oracle.SEARCH: "opt could fold {what}",
    Oracle.REGRESSION: "{target} regressed on {what}",
    Oracle.COMMUTE: "opt loses a fold of {what} when operands are swapped",
    Oracle.FLAG: "opt loses a fold of {what} when a flag is added",
    Oracle.SPLAT: "opt folds {what} on scalars but not on splats",
}
_EFFECTS = {
    Wrong.VALUE: "wrong value",
    Wrong.POISON: "adds poison",
    Wrong.NAN_BITS: "changes a NaN's bits",
    Wrong.ZERO_SIGN: "loses a zero's sign",
    Wrong.UNDEFINED_BEHAVIOUR: "adds UB",
    Wrong.TRAP: "the code traps",
    Wrong.TERMINATION: "the output never returns",
}
_HAZARDS = {Hazard.UNDEF: "undef", Hazard.POISON: "a poison constant", Hazard.ATTRIBUTE: "an attribute"}


def title_of(case: Case) -> str:
    finding, symptom = case.finding, case.finding.symptom
    who, what = _who(case), _what(case)
    if finding.kind is Kind.MISSED_FOLD:
        what = finding.evidence.get("sinking") or symptom.fold or what
        title = _MISSED_FOLD_TITLES[finding.oracle].format(target=finding.target, what=what)
        return f"{title}, in {finding.blamed}" if finding.blamed and not case.is_of_opt else title
    if finding.is_held_back:
        return f"held back: {who} may miscompile {what}"
    if finding.oracle is Oracle.INSTRUCTIONS:
        return f"{who} {symptom}, for {what}"
    opening = f"{who} {VERBS[finding.kind]} {what}"
    if finding.kind is Kind.HANG:
        return opening
    return f"{opening}: {symptom if finding.kind is Kind.CRASH else _effect(case)}"


def _effect(case: Case) -> str:
    """What goes wrong in a miscompile, and what it takes."""
    finding, function, given = case
    wrong = wrongness(finding.symptom, finding.expect, finding.got)
    effect = "the code never returns" if finding.symptom.endless else _EFFECTS[wrong]
    if wrong is Wrong.POISON and Factor.WRONG_VALUE in finding.impact.factors:
        effect = "adds poison, a wrong value at -O2"
    if wrong is Wrong.NAN_BITS and (right := constant_in(finding.expect)) and is_signalling(right):
        effect = "quiets a signalling NaN"
    elif wrong is not Wrong.NAN_BITS and has_signalling_nan(function, given):
        effect += " for a signalling NaN"
    needs = [words for hazard, words in _HAZARDS.items() if function and hazard in hazards_of(function)]
    return f"{effect}, given {' and '.join(needs)}" if needs else effect


def _who(case: Case) -> str:
    if case.finding.culprit is Culprit.REFERENCE:
        return "the reference optimizer"
    return case.finding.blamed if case.is_of_opt and case.finding.blamed else case.effective_target


def _what(case: Case) -> str:
    finding, function, _ = case
    if not function:
        outline = Outline(finding.ir)
        operations = [each for each in outline.operations() if each not in _IN_ANY_MODULE]
        ways = case.conventions or outline.conventions() or outline.ways_to_call()
        calls = [f"a call ({', '.join(ways)})"] if ways else []
        is_a_call = finding.input or "call" in outline.operations()
        return ", ".join((*calls, *operations[:_OPS_IN_A_TITLE])) or ("a call" if is_a_call else "a module")
    if finding.kind is Kind.MISSED_FOLD and has_loop(function):
        return f"a loop with {', '.join(_operations(function, _IN_ANY_LOOP)) or 'loads and stores'}"
    if finding.blamed == "loop-vectorize" and (constructs := constructs_of(function)):
        return f"a loop with {', '.join(sorted(constructs))}"
    type_ = format_type(main_type(function))
    if main_type(function).bits > 1 and any(map(takes_a_bit_as_a_number, function.instructions())):
        type_ += " and i1"
    if ops := _operations(function):
        return f"{', '.join(ops)} on {type_}"
    if finding.symptom.only_in_caller:
        return f"a caller that loads and stores {type_}"
    return f"a call that passes {type_}{' after other arguments' if len(function.params) > 1 else ''}"


def _operations(function: Function, dull: Collection[str] = ()) -> list[str]:
    """With their flags. Where some have to be left out, those that only move or resize values go first."""
    steps = [each for each in function.instructions() if each in steps_of(function) or each.op == "freeze"]
    steps = [each._replace(flags=()) for each in steps if each.op not in dull] if dull else steps
    shown = sorted(dict.fromkeys(each.op for each in steps), key=lambda op: op in _MOVERS)[:_OPS_IN_A_TITLE]
    flags: dict[str, dict[str, None]] = {each.op: {} for each in steps if each.op in shown}
    for each in steps:
        flags.get(each.op, {}).update(dict.fromkeys(each.flags))
    return [" ".join((op.removeprefix("vector."), *flags[op])) for op in flags]
