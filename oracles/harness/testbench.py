"""A function with inputs on which it is defined, and what compiled code must make of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any, cast

import numpy as np
from cachetools import LRUCache, cached

from oracles.cpu_time import Stage, stage
from oracles.harness.call_log import call_difference, expect_calls
from oracles.harness.record import Signature, expected, pack, signature_of
from oracles.harness.slots import Slot, unpack
from oracles.harness.subnormals import too_small
from oracles.harness.undef_bits import settled_result
from oracles.harness.windows import Windows
from oracles.machines.base import SECONDS_TO_RUN, Job, Trap
from oracles.setup import Options
from reference.algebra.arrays import Array
from reference.algebra.bits import Algebra
from reference.algebra.floating import FloatRules
from reference.ir.control_flow import has_loop
from reference.ir.function import Function
from reference.ir.retyping import at_vscale
from reference.ir.values import Input
from reference.refinement.counterexample import Counterexample, Trace, constant_of, contrast
from reference.refinement.judgement import Aspect
from reference.refinement.memory.display import part_around
from reference.refinement.memory.paged_store import PagedStore
from reference.refinement.memory.trips import plan_trips
from reference.refinement.open_bits import nearest
from reference.refinement.proof import steering_inputs
from reference.refinement.samples import Samples, layout_of, sample
from reference.semantics.langref import LangRef
from reference.semantics.readings import REWRITE_BOUND, may_be_rewritten
from reference.semantics.state import Outcome
from reference.syntax.constants import format_input

# With fewer defined inputs than this, Z3 is asked for more, if it may be asked at all.
FEW_INPUTS = 2
# The testbench of a gather was measured at 10 MB, so the cache goes by bytes. The overhead is a guess at what a
# testbench holds beside its records and pages, and it keeps the cache to about 1,000 small ones.
_CACHED_BYTES, _OVERHEAD_BYTES = 100 << 20, 100 << 10
# Up to LLVM 15 a broken range is undefined behaviour, so no back end is given such an input. Up to 21 a lane
# of a step vector that overflows is poison.
# Machines differ in the payloads of their NaNs, so any is accepted.
LANGREF = LangRef(broken_range_is_undefined=True, overflowing_step_is_poison=True, floats=FloatRules(any_payload=True))


@dataclass(frozen=True)
class Testbench:
    function: Function
    # The function with `vscale` fixed at the machine's value.
    fixed: Function
    signature: Signature
    samples: Samples
    windows: Windows
    # The numbers of the samples on which the function is defined. The arrays below have a row for each.
    columns: Array
    # The records before the call and after a right one, and a mask of the bits that have to agree.
    records: Array
    wanted: Array
    matters: Array
    seconds_to_run: float = SECONDS_TO_RUN

    @staticmethod
    def of(function: Function, samples: Samples, *, garbage: bool = True, flushing: bool = False) -> "Testbench":
        """With `garbage`, the bits of a record that no argument uses are not zero.

        A machine that is `flushing` subnormals gets no input that comes near one.
        """
        fixed = at_vscale(function, samples.layout.vscale)
        outcome = samples.run(fixed, LANGREF, on_machine=True)
        samples = samples.fitted(outcome)
        if outcome.result:
            outcome.result = settled_result(fixed, samples, LANGREF, outcome.result)
        return Testbench.after(function, fixed, samples, outcome, garbage=garbage, flushing=flushing)

    @staticmethod
    def after(
        function: Function, fixed: Function, samples: Samples, outcome: Outcome, *, garbage: bool = True, flushing: bool
    ) -> "Testbench":
        """The same, given what the function did on the samples."""
        skipped: Any = outcome.undefined | outcome.cut
        windows = Windows(fixed, samples, ~skipped.possible()[0] & ~too_small(fixed, samples, flushing=flushing))
        signature = signature_of(function, fixed, windows.sizes)
        records = pack(signature, windows.arguments(), samples.count, garbage=garbage)
        windows.fill(signature.arguments, records, outcome.store)
        wanted, matters = expected(signature, records, outcome)
        windows.expect(signature.arguments, wanted, matters, outcome.store)
        if signature.log:
            expect_calls(function, signature.log, outcome, wanted, matters)
        columns = np.flatnonzero(windows.usable)
        return Testbench(
            function, fixed, signature, samples, windows, columns, records[columns], wanted[columns], matters[columns]
        )

    @property
    def bytes_held(self) -> int:
        pages = self.samples.objects.contents.touched.values() if self.samples.objects else ()
        return _OVERHEAD_BYTES + sum(each.nbytes for each in (self.records, self.wanted, self.matters, *pages))

    @property
    def extent(self) -> str:
        """What a run of all its inputs shows, and what that leaves out."""
        text = f"{len(self.columns)} inputs"
        if has_loop(self.fixed):
            text += f", with loops cut at {self.samples.visits or Algebra.visit_budget} trips"
        if may_be_rewritten(self.fixed):
            text += f", comparing only {REWRITE_BOUND}"
        return text

    def job(self, case: int, rows: slice = slice(None)) -> Job:
        signature = self.signature
        return Job(case, signature.stride, self.records[rows].tobytes(), signature.big_endian, self.seconds_to_run)

    def wrong_rows(self, after: bytes, rows: slice = slice(None)) -> Array:
        got = np.frombuffer(after, np.uint8).reshape(-1, self.signature.stride)
        return np.flatnonzero(((got ^ self.wanted[rows]) & self.matters[rows]).any(axis=1))

    def input(self, row: int) -> Input:
        return self.samples.input(self.columns[row])

    def counterexample(self, row: int, after: bytes | Trap) -> Counterexample:
        """`after` is that row's record as the code left it, or a trap."""
        given = self.input(row)
        trace = Trace(self.fixed, given, LANGREF, self.fixed, on_machine=True)
        if trace.outcome.result:
            trace.outcome.result = settled_result(self.fixed, Samples.of([given]), LANGREF, trace.outcome.result)
        aspect, expect, got, lanes = self._difference(trace, row, after)
        arguments = format_input(self.fixed, given)
        return Counterexample(given, arguments, aspect, expect, got, lanes, source_trace=trace.lines())

    def _difference(self, trace: Trace, row: int, after: bytes | Trap) -> tuple[Aspect, str, str, tuple[int, ...]]:
        """What is wrong, the expected and the actual value as text, and the wrong lanes."""
        if isinstance(after, Trap):
            return Aspect.TRAP, trace.result_text(), f"{after.name} when the compiled code runs", ()
        record = np.frombuffer(after, np.uint8)
        wrong = (record ^ self.wanted[row]) & self.matters[row]
        slot, result = self.signature.result, trace.result()
        if slot and result and wrong[slot.offset : slot.end].any():
            got = unpack(slot, record)
            return Aspect.VALUE, *contrast(nearest(trace.outcome.result, result, got), got)
        if found := self.windows.wrong_byte(self.signature.arguments, self.columns[row], wrong):
            address, offset = found
            part, store = part_around(self.fixed, self.input(row), address), cast(PagedStore, trace.outcome.store)
            slot = Slot(part.type, "", part.type, part.type.bits, offset - address + part.address, store.big_endian)
            contents, got = part.contents(store), unpack(slot, record)
            expect, seen, lanes = contrast(nearest(contents, constant_of(contents, part.type), got), got, "ptr to ")
            return Aspect.MEMORY, expect + part.place, seen + part.place, lanes
        log = self.signature.log
        if wrong[log.start : log.stop].any():
            return Aspect.CALL, *call_difference(self.function, log, trace.outcome, record, wrong), ()
        return Aspect.MEMORY, trace.result_text(), "a store outside the memory that the function may write", ()


@cached(LRUCache(_CACHED_BYTES, getsizeof=lambda testbench: testbench.bytes_held), lock=Lock())
def testbench_for(function: Function, options: Options, vscale: int = 0, flushing: bool = False) -> Testbench:
    """It is cached, since each back end of a batch runs the same inputs. `vscale` is 0 without scalable vectors."""
    with stage(Stage.EVALUATION):
        fixed = at_vscale(function, vscale)
        layout, given = layout_of(fixed, vscale), options.first_for(function)
        first = [given._replace(callees=0)] if given and given.vscale == vscale else []
        trips = plan_trips(fixed, fixed, thorough=options.thorough or bool(first))
        trips = trips.within(options.effort.most_visits or trips.visits)
        # A testbench needs an input, and Z3 may find none.
        count = options.effort.samples or (0 if first else 1)
        # The harness's callees do nothing.
        drawn = replace(sample(fixed, layout, count, with_poison=False, trips=trips), callees=None)

        def preceded_by(solved: Sequence[Input]) -> Testbench:
            # Z3 makes objects of any size, so they are fitted like the drawn ones.
            samples = Samples.of(solved).opened(fixed).followed_by(drawn) if solved else drawn
            return Testbench.of(
                function, Samples.of(first).followed_by(samples) if first else samples, flushing=flushing
            )

        further = options.further(function, fixed, layout) if options.further else ()
        if options.effort.samples and options.thorough:
            further = [*further, *steering_inputs(fixed, layout, both_ways=True)]
        testbench = preceded_by(further)
        has_too_few = len(testbench.columns) < FEW_INPUTS and options.effort.units
        if options.effort.samples and has_too_few and not options.thorough:
            testbench = preceded_by([*further, *steering_inputs(fixed, layout, both_ways=False)])
        return replace(testbench, seconds_to_run=options.seconds_to_run)
