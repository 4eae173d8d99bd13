"""The title and the labels of an upstream issue, as LLVM's tracker has them."""

import shlex

from oracles.oracle import Oracle
from oracles.symptom import Breakdown
from oracles.targets.flags import option_of
from oracles.targets.table import BACK_ENDS, TARGETS
from oracles.targets.target import BackEnd
from reference.ir.control_flow import has_loop
from reference.ir.function import Function, Instruction
from reference.ir.opcodes import OPCODES, TERMINATORS
from reference.ir.types import format_type
from reference.refinement.judgement import Aspect, Kind
from triage.explain.step import Step
from triage.finding import Finding
from triage.group.matching import branches_of
from triage.group.needs import Wrong, wrongness
from triage.oddness import main_type
from triage.output.wording import listed

_KIND_LABELS = {
    Kind.MISCOMPILE: "miscompilation",
    Kind.CRASH: "crash-on-valid",
    Kind.HANG: "hang",
    Kind.MISSED_FOLD: "missed-optimization",
}
# Each pass's name in titles, and its label.
_PASSES = {
    "instcombine": ("InstCombine", "llvm:instcombine"),
    "instsimplify": ("InstSimplify", "llvm:instcombine"),
    "aggressive-instcombine": ("AggressiveInstCombine", "llvm:instcombine"),
    "vector-combine": ("VectorCombine", "llvm:vectorcombine"),
    "slp-vectorizer": ("SLP", "llvm:SLPVectorizer"),
    "loop-vectorize": ("LV", "vectorizers"),
    "loop-unroll": ("LoopUnroll", "loopoptim"),
    "gvn": ("GVN", "llvm:GVN"),
}
_OTHER_PASSES = {
    "early-cse": "EarlyCSE",
    "correlated-propagation": "CVP",
    "simplifycfg": "SimplifyCFG",
    "reassociate": "Reassociate",
    "indvars": "IndVars",
    **{name: name.upper() for name in ("sccp", "ipsccp", "sroa", "dse", "licm", "bdce")},
}
_MISSED_FOLDS = {
    Oracle.HARMFUL: "Fold of {what} makes {target} code worse",
    Oracle.SINKING: "Sink {what} in loops",
    Oracle.SEARCH: "Missed fold: {what}",
    Oracle.REGRESSION: "Regression in the code for {what}",
    Oracle.COMMUTE: "Missed fold of {what} with commuted operands",
    Oracle.FLAG: "Missed fold of {what} when a poison flag is added",
    Oracle.SPLAT: "Missed fold of {what} with splat vectors",
}
_MISCOMPILES: dict[Aspect | None, str] = {
    Aspect.POISON: "Fold of {what} introduces poison",
    Aspect.UNDEFINED_BEHAVIOUR: "Fold of {what} introduces UB",
    Aspect.TRAP: "Code for {what} traps",
    Aspect.TERMINATION: "Fold of {what} makes a loop endless",
}
_OF_FLOATS = {
    Wrong.ZERO_SIGN: "Miscompile of {what} loses the sign of zero",
    Wrong.NAN_BITS: "Miscompile of {what} changes the bits of a NaN",
}
_UNNAMED = TERMINATORS | {"call", "extractvalue", "getelementptr", "freeze", "phi"}
# Where a title has no room for all operations, these go first: they mostly carry a value to the one at fault.
_CARRIERS = ("insertelement", "extractelement", "zext", "sext", "trunc", "shufflevector", "bitcast")
_COMMONPLACE = ("add", "sub", "and", "or", "xor", "icmp")
_OPS_IN_A_TITLE = 3
_MESSAGE_LENGTH = 80


def back_end_of(finding: Finding) -> BackEnd | None:
    """The back end whose code does the work. For example, AArch64 uses GlobalISel at -O0 unasked."""
    target, flags = TARGETS[finding.target], tuple(shlex.split(finding.flags))
    if not isinstance(target, BackEnd):
        return None
    return BACK_ENDS[target.target_at_o0] if target.target_at_o0 and "-O0" in flags else target.under(flags)


def uses_global_isel(back_end: BackEnd) -> bool:
    return any(option_of(flag) == "global-isel" for flag in back_end.flags)


def _affected(finding: Finding, back_end: BackEnd) -> list[str]:
    """The back ends to name, by upstream's names. A hang is put on the target that was seen to hang."""
    is_own = finding.symptom.never_finishes or uses_global_isel(back_end)
    others = [] if is_own else [BACK_ENDS[name] for name in finding.also_on if name in BACK_ENDS]
    return list(dict.fromkeys(each.upstream_name for each in (back_end, *others)))


def _is_shared(finding: Finding, back_end: BackEnd) -> bool:
    """A fault that many back ends share lies in their common code. Two may just have made the same mistake."""
    return len(_affected(finding, back_end)) > 2 and finding.kind is not Kind.MISSED_FOLD


def _pass(finding: Finding) -> tuple[str, str]:
    name = finding.blamed or ("instcombine" if finding.kind is Kind.MISSED_FOLD else "opt")
    if finding.oracle is Oracle.HARMFUL:
        name = "instcombine"
    return _PASSES.get(name, (_OTHER_PASSES.get(name, name), "llvm:optimizations"))


def areas(finding: Finding) -> list[str]:
    back_end = back_end_of(finding)
    if not back_end or finding.oracle is Oracle.HARMFUL:
        return [_pass(finding)[0]]
    if _is_shared(finding, back_end):
        return ["SelectionDAG"]
    if finding.kind is Kind.MISSED_FOLD:  # Each back end has its own costs and hooks, and the listings are of this one.
        own = [_pass(finding)[0]] if finding.blamed in _PASSES | _OTHER_PASSES else []
        return [*own, back_end.upstream_name]
    return [back_end.upstream_name, "GlobalISel"] if uses_global_isel(back_end) else _affected(finding, back_end)


def labels(finding: Finding) -> list[str]:
    found = [_KIND_LABELS[Kind.HANG if finding.symptom.never_finishes else finding.kind]]
    back_end = back_end_of(finding)
    if not back_end or finding.oracle is Oracle.HARMFUL:
        found.append(_pass(finding)[1])
    if back_end:
        own = [f"backend:{name}" for name in _affected(finding, back_end)]
        found += ["llvm:SelectionDAG"] if _is_shared(finding, back_end) else own
        found += back_end.upstream_labels
    if finding.oracle is Oracle.REGRESSION:
        found.append("regression")
    is_real = finding.kind is Kind.MISSED_FOLD and finding.occurrences
    return found if is_real else [*found, "generated by fuzzer"]


def title(finding: Finding, function: Function | None, step: Step | None) -> str:
    """There is no `function` for a module that was kept whole."""
    tags = "".join(f"[{area}]" for area in areas(finding))
    # The widest type of a whole slow loop is mostly that of its counter.
    is_a_slow_loop = finding.oracle is Oracle.REGRESSION and function is not None and has_loop(function)
    what = _subject(function, step, with_type=not is_a_slow_loop) if function else "valid IR"
    back_end = back_end_of(finding)
    # An architecture that has both byte orders is taken to be little-endian.
    if back_end and back_end.big_endian and back_end.fallback and not _is_shared(finding, back_end):
        what += " (big-endian)"
    return f"{tags} {_summary(finding, what)}"


def _summary(finding: Finding, what: str) -> str:
    symptom, back_end = finding.symptom, back_end_of(finding)
    if finding.kind is Kind.MISSED_FOLD:
        template = _MISSED_FOLDS.get(finding.oracle, "Missed fold of {what}")
        if finding.oracle in (Oracle.SINKING, Oracle.SEARCH):
            what = f"`{finding.evidence.get('sinking', symptom.fold)}`"
        return template.format(what=what, target=back_end.upstream_name if back_end else "")
    if symptom.never_finishes:
        return f"Hang compiling {what}"
    if symptom.breakdown is Breakdown.INVALID_IR:
        return f"Invalid IR from {what}"
    if symptom.breakdown is Breakdown.INVALID_MODULE:
        return f"Invalid module for {what}"
    if symptom.breakdown is Breakdown.FOREIGN_INSTRUCTION:
        return f"Code for {what} has {symptom.message}"
    if finding.is_breakdown:
        message = str(symptom).replace("`", "'")[:_MESSAGE_LENGTH]
        return f"Crash compiling {what}: `{message}`" if symptom.has_message else f"Crash compiling {what}"
    if symptom.endless:
        return f"Code for {what} never returns"
    if (wrong := wrongness(symptom, finding.expect, finding.got)) in _OF_FLOATS:
        return _OF_FLOATS[wrong].format(what=what)
    return _MISCOMPILES.get(symptom.aspect, "Miscompile of {what}").format(what=what)


def _subject(function: Function, step: Step | None, *, with_type: bool) -> str:
    """The operations at fault, and their type."""
    type_ = format_type(main_type(function))
    ops = _operations(list(function.instructions()))
    rewritten = _operations(step.rewritten if step else [])
    ops = [op for op in ops if op in rewritten] or ops
    if not ops and any(each.op == "freeze" for each in function.instructions()):
        ops = ["freeze"]
    ops = ops or list(dict.fromkeys(each.op for each in branches_of(function)))
    if not ops:
        return f"a call that passes `{type_}`"
    # Of equally dull ones the last are kept, since a fold starts from its root.
    telling = sorted(ops, key=lambda op: (_dullness(op), -ops.index(op)))[:_OPS_IN_A_TITLE]
    subject = listed(f"`{op}`" for op in ops if op in telling)
    subject += f" on `{type_}`" if with_type else ""
    return f"a loop with {subject}" if has_loop(function) else subject


def _operations(instructions: list[Instruction]) -> list[str]:
    return list(dict.fromkeys(each.op for each in instructions if each.op not in _UNNAMED))


def _dullness(op: str) -> tuple[bool, bool, bool]:
    return op in _CARRIERS, op in _COMMONPLACE, not (op in OPCODES and OPCODES[op].intrinsic)
