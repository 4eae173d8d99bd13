"""Say, in LLVM's notation, what a function does on one input and where that went wrong."""

from typing import Any, NamedTuple

from reference.algebra.bits import Bits
from reference.ir.edit import expand
from reference.ir.function import Function, Instruction
from reference.ir.types import Type, integer
from reference.ir.values import POISON, UNDEF, Const, Input
from reference.refinement import open_bits
from reference.refinement.judgement import Aspect
from reference.refinement.memory.display import part_around, wrong_addresses
from reference.refinement.samples import Samples
from reference.semantics.calls import BYTES_SEEN
from reference.semantics.langref import LangRef
from reference.semantics.readings import as_written
from reference.semantics.state import Call, Outcome
from reference.semantics.values import Value
from reference.syntax.constants import format_constant, format_input

# A trace is cut after this many lines, since a loop's first iterations are enough to follow it.
_TRACE_LINES = 60


class Counterexample(NamedTuple):
    """`arguments`, `expect` and `got` are text, written as for `--input`. `lanes` are the wrong ones."""

    input: Input
    arguments: str
    aspect: Aspect
    expect: str
    got: str
    lanes: tuple[int, ...] = ()
    origin: str = ""
    source_trace: tuple[str, ...] = ()
    target_trace: tuple[str, ...] = ()

    def summary(self) -> str:
        lanes = f"; wrong lanes: {', '.join(map(str, self.lanes))}" if self.lanes else ""
        origin = f"; {self.origin}" if self.origin else ""
        return f"input: {self.arguments or '(none)'}; expect: {self.expect}; got: {self.got}{lanes}{origin}"


def constant_of(value: Any, type_: Type) -> Const:
    """The value on the first input of a concrete run."""
    bits, poison = value.bits.spread(type_.count), value.poison.spread(type_.count)
    rows = zip(bits.data[:, 0].tolist(), bits.vagueness[:, 0], poison.data[:, 0], strict=True)
    lanes = []
    for number, depends_on_undef, is_poison in rows:
        if is_poison:
            lanes.append(POISON)
        else:
            lanes.append(UNDEF if depends_on_undef else number)
    return Const(type_, tuple(lanes))


def wrong_lanes(expect: Const, got: Const) -> tuple[int, ...]:
    pairs = enumerate(zip(expect.lanes, got.lanes, strict=True))
    return tuple(lane for lane, (expected, seen) in pairs if not _lane_refines(expected, seen))


def _lane_refines(expected: int, seen: int) -> bool:
    """Poison may become anything, and undef anything but poison."""
    if expected == UNDEF:
        return seen != POISON
    return expected in (POISON, seen)


def holds(condition: Any) -> bool:
    return bool(condition.data[:, 0].any())


def contrast(expect: Const, got: Const, prefix: str = "") -> tuple[str, str, tuple[int, ...]]:
    lanes = wrong_lanes(expect, got) if expect.type.lanes else ()
    return prefix + format_constant(expect), prefix + format_constant(got), lanes


class Trace:
    """One run of a function, with each intermediate value."""

    def __init__(
        self, function: Function, given: Input, langref: LangRef, source: Function, *, on_machine: bool = False
    ) -> None:
        self.function = function
        self.steps: list[tuple[Instruction, Const]] = []
        self.undefined_at: Instruction | None = None
        samples = Samples.of([given])
        self.outcome = samples.run(function, langref, source=source, observer=self._observe, on_machine=on_machine)

    def _observe(self, instruction: Instruction, value: Value | None, reached: Bits, undefined: Bits) -> None:
        if self.undefined_at or not holds(reached):
            return
        if holds(undefined):
            self.undefined_at = instruction
        elif value and instruction.type.kind in ("int", "float", "ptr"):
            self.steps.append((instruction, open_bits.example(value, constant_of(value, instruction.type))))

    def lines(self) -> tuple[str, ...]:
        return tuple(f"%{step.name} = {format_constant(value)}" for step, value in self.steps[:_TRACE_LINES])

    def result(self) -> Const | None:
        return self.outcome.result and constant_of(self.outcome.result, self.function.result)

    def result_text(self) -> str:
        result = self.result()
        return format_constant(result) if result else "void"

    def poison_origin(self, source: "Trace") -> str:
        """Walks back from the result for as long as an operand carries poison that the source lacks."""
        latest = {step.name: (step, value) for step, value in self.steps}
        known = {(step.name, value) for step, value in source.steps}
        returned = [each for each in self.function.instructions() if each.op == "ret"]
        blamed, seen = returned[-1], set()
        while True:
            names = [getattr(operand, "name", "") for operand in blamed.operands]
            carriers = [latest[name] for name in names if name in latest and name not in seen]
            carriers = [
                (step, value) for step, value in carriers if POISON in value.lanes and (step.name, value) not in known
            ]
            if not carriers:
                return f"poison began at {_name(blamed)}"
            blamed = carriers[0][0]
            seen.add(blamed.name)


def _name(instruction: Instruction) -> str:
    spelled = " ".join((instruction.op, *instruction.flags))
    return f"%{instruction.name} = {spelled}" if instruction.name else spelled


def _made_calls(outcome: Outcome) -> list[Call]:
    return [call for call in outcome.calls if holds(call.reached) and not holds(call.undefined_before)]


def _calls(outcome: Outcome) -> str:
    made = (
        f"@{call.callee}({', '.join(map(format_constant, map(constant_of, call.arguments, call.types)))})"
        for call in _made_calls(outcome)
    )
    return "calls " + ("; ".join(made) or "nothing")


def _memory(function: Function, given: Input, source: Any, target: Any) -> tuple[str, str, tuple[int, ...]] | None:
    """The first part of the caller's memory that is wrong."""
    for address in wrong_addresses(source, target, given)[:1]:
        part = part_around(function, given, address)
        wanted, left = part.contents(source), part.contents(target)
        shown = open_bits.contrasted(wanted, constant_of(wanted, part.type), left, constant_of(left, part.type))
        expect, got, lanes = contrast(*shown, "ptr to ")
        return expect + part.place, got + part.place, lanes
    return None


def _at_calls(function: Function, given: Input, before: Outcome, after: Outcome) -> tuple[str, str]:
    """The calls, or else the memory that the first callee to see a difference sees."""
    expect, got = _calls(before), _calls(after)
    if expect != got:
        return expect, got
    for wanted, made in zip(_made_calls(before), _made_calls(after), strict=True):
        if not (wanted.seen and made.seen):
            continue
        sees = f"@{wanted.callee} sees "
        if found := _memory(function, given, wanted.seen.store, made.seen.store):
            return sees + found[0], sees + found[1]
        for place in wanted.seen.pointees.keys() & made.seen.pointees.keys():
            pair = [constant_of(each.pointees[place], integer(8, BYTES_SEEN)) for each in (wanted.seen, made.seen)]
            if lanes := wrong_lanes(*pair):
                right, seen = (Const(integer(8, lanes[-1] + 1), each.lanes[: lanes[-1] + 1]) for each in pair)
                return contrast(right, seen, f"{sees}ptr to ")[:2]
    return expect, got


def _told_apart(before: Trace, after: Trace, aspect: Aspect, text: str) -> tuple[str, str]:
    """For runs that read the same, since they differ only in what may be chosen for undef."""
    wanted: Any = before.outcome.result
    made: Any = after.outcome.result
    if aspect in (Aspect.VALUE, Aspect.POISON) and wanted and made:
        # The source shows what it gives where each undef is zero, and the target shows the lanes that may vary.
        type_ = before.function.result
        zeroed = wanted.bits.spread(type_.count).data[:, 0].tolist()
        may_be_poison = made.poison.spread(type_.count).possible()[:, 0].tolist()
        right, seen = constant_of(wanted, type_).lanes, constant_of(made, type_).lanes
        right = tuple(number if lane == UNDEF else lane for lane, number in zip(right, zeroed, strict=True))
        if aspect is Aspect.POISON:
            seen = tuple(POISON if poison else lane for lane, poison in zip(seen, may_be_poison, strict=True))
        if right != seen:
            return format_constant(Const(type_, right)), format_constant(Const(type_, seen))
    return text, "something else, for some choice of undef"


def explain(source: Function, target: Function, given: Input, aspect: Aspect, langref: LangRef) -> Counterexample:
    # The target is judged as it is written, so it is shown so too.
    target = expand(target, lambda each: (as_written(each),))
    before, after = Trace(source, given, langref, source), Trace(target, given, langref, source)
    expect, got, origin = before.result_text(), after.result_text(), ""
    lanes: tuple[int, ...] = ()
    right, seen = before.result(), after.result()
    if aspect is Aspect.UNDEFINED_BEHAVIOUR:
        got = "UB"
        origin = f"undefined behaviour began at {_name(after.undefined_at)}" if after.undefined_at else ""
    elif aspect is Aspect.CALL:
        expect, got = _at_calls(source, given, before.outcome, after.outcome)
        origin = f"undefined behaviour began at {_name(after.undefined_at)}" if after.undefined_at else ""
    elif aspect is Aspect.MEMORY:
        expect, got, lanes = _memory(source, given, before.outcome.store, after.outcome.store) or (expect, got, ())
    elif right and seen:
        expect, got, lanes = contrast(*open_bits.contrasted(before.outcome.result, right, after.outcome.result, seen))
        origin = after.poison_origin(before) if aspect is Aspect.POISON else ""
    if expect == got:
        expect, got = _told_apart(before, after, aspect, expect)
        origin = "some choice of undef makes the target give what the source cannot"
    arguments = format_input(source, given)
    return Counterexample(given, arguments, aspect, expect, got, lanes, origin, before.lines(), after.lines())


def explain_endless(source: Function, given: Input, header: str, langref: LangRef) -> Counterexample:
    """For a target that never leaves the loop with this header."""
    before = Trace(source, given, langref, source)
    origin = f"the target never leaves the loop at %{header}"
    arguments, expect = format_input(source, given), before.result_text()
    return Counterexample(given, arguments, Aspect.TERMINATION, expect, "no return", (), origin, before.lines())
