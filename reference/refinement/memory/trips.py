"""How long loops are run, and at which trip counts."""

from typing import NamedTuple

from reference.ir.argument_uses import uses_of
from reference.ir.control_flow import has_loop, loops_of
from reference.ir.function import Function, Instruction
from reference.ir.values import Const, signed

LONGEST = 300
# A loop of a constant length is followed for up to this many trips.
_LONGEST_FIXED, _LONGEST_FIXED_IN_HASTE = 4200, 1100
_SPARE_VISITS = 10
# In haste, a long body gets fewer trips, so that the source runs about this many instructions.
_INSTRUCTIONS_IN_HASTE = 4000
# An outer loop gets at most this many trips.
OUTER_TRIPS = 3


class Trips(NamedTuple):
    """Trip counts to try, the limit on visits to one block, and the elements that a vector loop may do in one trip.

    All are empty where no loop needs to be long. A `plain` loop has no memory and was not vectorized, so it is run on
    the usual inputs as well, and Z3 gets its usual limit.
    """

    counts: tuple[int, ...] = ()
    visits: int = 0
    steps: tuple[int, ...] = ()
    plain: bool = False

    def within(self, visits: int) -> "Trips":
        counts = tuple(each for each in self.counts if each < visits)
        return self._replace(counts=counts, visits=min(self.visits, visits))


def plan_trips(source: Function, target: Function, *, thorough: bool) -> Trips:
    """In haste, loops run only until the vector loop has gone round once or twice and left a remainder."""
    if not has_loop(source):
        return Trips()
    if source.has_pointers or _widest(_in_loops(target)) > _widest(_in_loops(source)):
        return _plan(source, target, thorough=thorough)
    return _plan(source, target, thorough=True)._replace(plain=True) if thorough else Trips()


def _plan(source: Function, target: Function, *, thorough: bool) -> Trips:
    before, after = _in_loops(source), _in_loops(target)
    steps = _steps(after, target)
    longest = LONGEST if thorough else _longest_in_haste(before, after, max(steps))
    near = {step * times + by for step in steps for times in (1, 2, 3) for by in (-1, 0, 1)}
    near |= {step + half + by for step in steps for half in steps if half < step for by in (0, 1)}
    counts = sorted(count for count in {0, 1, 2, 3, 127, 128, 129, 255, 256, 257, longest, *near} if count <= longest)
    most = _LONGEST_FIXED if thorough else _LONGEST_FIXED_IN_HASTE
    fixed = max(_fixed_lengths(source, before, most), default=0)
    visits = max(longest, fixed)
    if not all(loop.innermost for loop in loops_of(source)):
        visits = max(visits * OUTER_TRIPS, fixed * fixed, LONGEST)
    return Trips(tuple(counts), min(visits, most) + _SPARE_VISITS, tuple(sorted(steps)))


def _longest_in_haste(before: list[Instruction], after: list[Instruction], step: int) -> int:
    affordable = _INSTRUCTIONS_IN_HASTE // max(len(before), 1)
    may_wrap = any(each.op == "phi" and each.type.bits <= 8 and _counts(each, before) for each in before)
    wanted = LONGEST if may_wrap and _widest(after) > _widest(before) else step * 5 // 2 + 3
    return min(wanted, max(affordable, step * 3 // 2 + 2), LONGEST)


def _fixed_lengths(source: Function, loop: list[Instruction], most: int) -> list[int]:
    """The constants that a loop may count up to or, where no argument decides, down from."""
    tests = {each.operands[0] for each in loop if each.op == "br" and each.operands}
    counting = [each for each in loop if each.ref in tests]
    if uses_of(source).counts.isdisjoint(param.name for param in source.params):
        counting += [each for each in loop if each.op in ("icmp", "phi")]
    return _constants(counting, ("icmp", "phi"), most)


def replay_visits(function: Function) -> int:
    """Enough for any input on which the function was judged, whatever the target was."""
    return _plan(function, function, thorough=True).visits if has_loop(function) else 0


def _in_loops(function: Function) -> list[Instruction]:
    labels = {label for loop in loops_of(function) for label in loop.blocks}
    return [each for block in function.blocks if block.label in labels for each in block.instructions]


def _widest(instructions: list[Instruction]) -> int:
    return max((operand.type.count for each in instructions for operand in each.operands), default=1)


def _counts(phi: Instruction, loop: list[Instruction]) -> bool:
    """Whether it is an induction, which may wrap."""
    steps = (each for each in loop if each.op in ("add", "sub") and each.operands[0] == phi.ref)
    return any(isinstance(each.operands[1], Const) for each in steps)


def _constants(instructions: list[Instruction], ops: tuple[str, ...], limit: int) -> list[int]:
    scalars = (x for each in instructions if each.op in ops for x in each.operands if not x.type.lanes)
    numbers = {abs(signed(x.lanes[0], x.type.bits)) for x in scalars if isinstance(x, Const) and x.defined}
    return sorted(number for number in numbers if 2 <= number <= limit)


def _steps(loop: list[Instruction], target: Function) -> set[int]:
    """The elements that one trip of a vector loop may do, and the least counts for which such a loop is entered."""
    inductions = {each.ref for each in loop if each.op == "phi"}
    increments = [each for each in loop if each.operands and each.operands[0] in inductions]
    stated = _constants(increments, ("add", "sub"), LONGEST)
    widths = {each.type.lanes for each in loop if 1 < each.type.lanes <= LONGEST}
    guards = _constants([each for each in target.instructions() if each.predicate == "ult"], ("icmp",), LONGEST // 2)
    # The step of a scalable loop is no constant, so it is guessed.
    interleaved = () if stated else (width * times for width in widths for times in (2, 4))
    return {4, 8, *stated, *widths, *guards, *interleaved}
