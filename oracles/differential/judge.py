"""The differential oracle. The code of a setup must do what the guarded form does at the other end of the levels."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from oracles.compiler.assembly import read_assembly
from oracles.compiler.machine_form import recognises, vscales_for
from oracles.compiler.output import own_text
from oracles.differential.bench import ALARM_BYTES, Bench, Difference
from oracles.differential.builds import Build, Ran, at_level
from oracles.differential.guards import guarded
from oracles.differential.units import Unit, units_of
from oracles.errors import ToolError
from oracles.execution import VSCALE_EVIDENCE, library_misfits, machine_misfit
from oracles.failure import ModuleFailure
from oracles.harness.program import ModuleRunner
from oracles.llvm import process, releases
from oracles.llvm.toolchain import Toolchain
from oracles.machines.base import ILLEGAL_INSTRUCTION, TIMEOUT, Trap
from oracles.oracle import Oracle
from oracles.setup import Setup
from oracles.symptom import Symptom
from oracles.targets.flags import DEFAULT_LEVEL, abi_flags, cpu_attributes, values_of
from oracles.targets.table import TARGETS, completed, implied_target
from oracles.targets.target import Tool
from oracles.targets.x86_64 import X86_64
from oracles.verdict import Verdict
from reference.errors import Unsupported
from reference.ir.values import Input
from reference.refinement.counterexample import Counterexample
from reference.refinement.judgement import Aspect, Kind

_OWN_TARGET = re.compile(r'^[ \t]*target\s+(?:triple|datalayout)\s*=\s*"[^"\n]*"', re.MULTILINE)
_POINTER_TO_AN_INTRINSIC = re.compile(r"@llvm\..*(\bptr\b|\*)")
_UNDECODABLE = "it has an instruction that the machine cannot decode"
_ASSUMED = "it rests on each intrinsic having one right result, and on the machine that ran the code"
_BOUND = "with no model of its meaning, without its flags and attributes, and with zero for undef and poison"


class Wrong(NamedTuple):
    """An input of a unit, the record that it should give, and what a setup's code made of it."""

    setup: Setup
    bench: Bench
    record: bytes
    expected: bytes
    got: bytes | Trap


class _Outcome(NamedTuple):
    # Each record on which the unit is defined, with what the guarded form makes of it.
    expected: dict[bytes, bytes]
    is_right: bool


class Judged(NamedTuple):
    verdict: Verdict
    wrong: Wrong | None = None

    def verdict_under(self, setup: Setup) -> Verdict:
        """Where the fault has turned out to be that of the other level, or of `llc`, the setup itself is right."""
        blamed = self.wrong.setup if self.wrong else setup
        if blamed.tool is setup.tool and _other_level(blamed) == _other_level(setup):
            return self.verdict
        return Verdict(Kind.TESTED, f"what is wrong is the code of llc {' '.join(blamed.flags)}")

    @property
    def failure(self) -> ModuleFailure | None:
        """Its text is the unit alone, with the entry named @f. Its setup may be that of the other level."""
        if not self.wrong:
            return None
        setup, bench = self.wrong.setup, self.wrong.bench
        text = Build(machine_for(setup)).source([bench])
        tidy = own_text(replace(setup, target=TARGETS["opt"], flags=()), text)
        lines = (line for line in tidy.splitlines(keepends=True) if not line.startswith(";"))
        return ModuleFailure(setup, "".join(lines), self.verdict)


def machine_for(setup: Setup) -> Setup:
    """The setup of `llc` whose code is run. For `opt` it is that of the flags' triple."""
    if setup.tool is Tool.LLC:
        return setup
    target = TARGETS[implied_target(abi_flags(setup.flags)) or X86_64.name]
    return replace(setup, target=target, flags=completed(target, (*abi_flags(setup.flags), DEFAULT_LEVEL)))


def build_of(setup: Setup) -> Build:
    return Build(machine_for(setup), None if setup.tool is Tool.LLC else setup)


def _reference_of(setup: Setup, toolchain: Toolchain | None = None) -> Build:
    machine = replace(machine_for(setup), toolchain=toolchain or setup.toolchain)
    return Build(at_level(machine, _other_level(setup)), is_guarded=True)


def _other_level(setup: Setup) -> str:
    return DEFAULT_LEVEL if setup.tool is Tool.LLC and "-O0" in setup.flags else "-O0"


def judge_all(setup: Setup, text: str, names: Collection[str], *, thorough: bool) -> dict[str, Judged]:
    """A verdict for each of the named functions. A `thorough` one also asks the releases at hand on either side."""
    setup = replace(setup, oracle=Oracle.DIFFERENTIAL, older=None, inject="")
    if setup.tool is Tool.OPT and not values_of(setup.flags, "mtriple"):
        setup = replace(setup, flags=(*setup.flags, f"-mtriple={X86_64.triple}"))
    if obstacle := _obstacle(setup):
        return dict.fromkeys(names, _unknown(obstacle))
    made = dict(_benches(setup, text, names))
    judged = {name: Judged(each) for name, each in made.items() if isinstance(each, Verdict)}
    agreed = {}
    for bench, outcome in _compared(setup, [each for each in made.values() if isinstance(each, Bench)]):
        if isinstance(outcome, str):
            judged[bench.unit.name] = _unknown(outcome)
        elif outcome.is_right:
            agreed[bench] = outcome.expected
            passed = f"it does the same as at {_other_level(setup)} on {len(outcome.expected)} inputs, {_BOUND}"
            judged[bench.unit.name] = Judged(Verdict(Kind.TESTED, passed))
        else:
            judged[bench.unit.name] = _confirmed(setup, bench, outcome.expected)
    if thorough:
        judged.update((bench.unit.name, each) for bench, each in _against_other_releases(setup, agreed))
    return {name: judged[name] for name in names}


def builds_differ(setup: Setup, text: str) -> bool:
    """Whether those of @f do. Nothing is confirmed, so it costs a third of a verdict, and only serves to reduce."""
    benches = [each for _, each in _benches(setup, text, ["f"]) if isinstance(each, Bench)]
    return any(isinstance(outcome, _Outcome) and not outcome.is_right for _, outcome in _compared(setup, benches))


def sees_the_difference(setup: Setup, compiled: str, expected: str) -> bool:
    """Run one module's @f against the guarded form of another's. This is how the self-test plants a fault."""
    benches = [each for text in (compiled, expected) for _, each in _benches(setup, text, ["f"])]
    if not isinstance(benches[0], Bench) or not isinstance(benches[1], Bench):
        return False
    ((_, outcome),) = _compared(setup, [benches[1]], {benches[1]: benches[0]})
    return isinstance(outcome, _Outcome) and not outcome.is_right


def _unknown(reason: str) -> Judged:
    return Judged(Verdict(Kind.UNKNOWN, reason))


def _obstacle(setup: Setup) -> str:
    machine = machine_for(setup)
    return setup.refusal() or machine.refusal() or machine.output_obstacle()


def _benches(setup: Setup, text: str, names: Collection[str]) -> Iterator[tuple[str, Bench | Verdict]]:
    machine = machine_for(setup)
    triple = [f"-mtriple={each}" for each in values_of(machine.flags, "mtriple")[-1:]]
    printed = process.run([setup.toolchain.opt, "-S", "-strip-debug", *triple], _OWN_TARGET.sub("", text).encode())
    if not printed.ok:
        yield from (
            (name, Verdict(Kind.UNSUPPORTED, f"LLVM rejects the module: {printed.complaint}")) for name in names
        )
        return
    units = units_of(printed.output.decode(errors="replace"), names, machine.back_end)
    for number, (name, unit) in enumerate(units.items()):
        try:
            if isinstance(unit, str):
                raise Unsupported(unit)
            yield name, _bench(setup, unit, f"f{number}")
        except Unsupported as error:
            yield name, Verdict(Kind.UNSUPPORTED, f"builds are not compared, since it has {error}")


def _bench(setup: Setup, unit: Unit, prefix: str) -> Bench:
    """Raises `Unsupported`."""
    machine = machine_for(setup)
    back_end, routines = machine.back_end, unit.routines.values()
    if not all(recognises(machine, cpu) for each in routines if (cpu := cpu_attributes(each.passing))):
        raise Unsupported("the CPU or the features of another back end")
    if setup.tool is Tool.OPT and not unit.layout and (back_end.big_endian or unit.computes_addresses):
        raise Unsupported("a need for the layout, which this opt does not take from a triple")
    vscales = set.intersection(*(set(vscales_for(machine, each.passing)) for each in routines))
    if not vscales:
        raise Unsupported("no vector length that the machine has")
    bench = Bench(unit, prefix, back_end, min(vscales))
    list(guarded(bench, setup.toolchain.dialect, flushing=False))  # It may refuse a type.
    return bench


def _compared(
    setup: Setup, benches: list[Bench], planted: Mapping[Bench, Bench] | None = None
) -> Iterator[tuple[Bench, _Outcome | str]]:
    """Each bench with its outcome, or with why it has none. A `planted` one is built in the place of another."""
    expected: dict[Bench, dict[bytes, bytes]] = {}
    given = {bench: bench.records() for bench in benches}
    for bench, ran in _reference_of(setup).run(given).items():
        if isinstance(ran, str):
            yield bench, f"builds are not compared, since {ran}"
        elif defined := dict(_defined(bench, given[bench], ran)):
            expected[bench] = defined
        else:
            yield (
                bench,
                _UNDECODABLE if ILLEGAL_INSTRUCTION in ran.results else "no input was found on which it is defined",
            )
    if planted:
        expected = {planted[bench]: pairs for bench, pairs in expected.items()}
    for bench, ran in build_of(setup).run({bench: [list(pairs)] for bench, pairs in expected.items()}).items():
        if isinstance(ran, str):
            yield bench, f"builds are not compared, since {ran}"
        elif ran.results[0] in (TIMEOUT, ILLEGAL_INSTRUCTION):
            yield bench, "one build is too slow" if ran.results[0] == TIMEOUT else _UNDECODABLE
        else:
            yield bench, _Outcome(expected[bench], ran.results[0] == b"".join(expected[bench].values()))


def _defined(bench: Bench, groups: list[list[bytes]], ran: Ran) -> Iterator[tuple[bytes, bytes]]:
    """Each record on which no alarm sounded, with what became of it. A trap rules out its whole group."""
    for records, result in zip(groups, ran.results, strict=True):
        for row, record in enumerate(() if isinstance(result, Trap) else records):
            assert isinstance(result, bytes)
            after = result[row * bench.stride : (row + 1) * bench.stride]
            if not any(after[:ALARM_BYTES]):
                yield record, after


def _alone(build: Build, bench: Bench, record: bytes) -> bytes | Trap | None:
    ran = build.run({bench: [[record]]})[bench]
    return None if isinstance(ran, str) else ran.results[0]


def _renamed(bench: Bench, setup: Setup) -> Bench:
    return Bench(bench.unit, "f", machine_for(setup).back_end, bench.vscale)


def _confirmed(setup: Setup, bench: Bench, pairs: dict[bytes, bytes], *, may_turn: bool = True) -> Judged:
    """Find one input that shows the difference in a program of its own, and rule out all causes but LLVM."""
    bench, tested, reference = _renamed(bench, setup), build_of(setup), _reference_of(setup)
    ran = tested.run({bench: [[record] for record in pairs]})[bench]
    results = () if isinstance(ran, str) else zip(pairs, ran.results, strict=True)
    record = next((record for record, result in results if result != pairs[record]), None)
    expected, got = (record and _alone(build, bench, record) for build in (reference, tested))
    if not (record and got and isinstance(expected, bytes)) or got == expected:
        return _unknown("two builds differed in a batch, but not alone")
    wrong = Wrong(setup, bench, record, expected, got)
    if doubt := _doubt(wrong):
        return _unknown(doubt)
    if setup.tool is Tool.OPT:
        after_opt = judge_all(tested.machine, tested.source([bench]), ["f"], thorough=False)["f"]
        if after_opt.wrong:  # `opt` has only brought about what `llc` gets wrong.
            return after_opt
    level = _other_level(setup)
    grounds = f"the expected value is that of {level}, with every call inlined"
    for toolchain in _other_releases(setup.toolchain):
        other = _alone(_reference_of(setup, toolchain), bench, record)
        if other == expected:
            return _miscompile(wrong, f"{grounds}, and LLVM {toolchain.version} gives it too")
        if isinstance(other, bytes) and other == got and may_turn and setup.tool is Tool.LLC:
            return _confirmed(at_level(setup, level), bench, {record: other}, may_turn=False)
        if isinstance(other, bytes):
            return _unknown(f"two builds differ, and LLVM {toolchain.version} does not settle which is right")
    return _miscompile(wrong, f"{grounds}, and no other release is at hand to tell which of the two is wrong")


def _doubt(wrong: Wrong) -> str:
    """Why the difference need not be a fault of the setup, if it need not."""
    setup, bench, record, expected, got = wrong
    machine, unit = machine_for(setup), bench.unit
    if any(expected[:ALARM_BYTES]):
        return "two builds differed only in a batch"
    if got in (TIMEOUT, ILLEGAL_INSTRUCTION):
        return "one build does not return, or has an instruction that the machine cannot decode"
    may_be_misaligned = unit.computes_addresses and any(map(_POINTER_TO_AN_INTRINSIC.search, unit.instructions()))
    if isinstance(got, Trap) and may_be_misaligned:
        return "one build traps, but an intrinsic may need more alignment than it gets"
    if misfit := machine_misfit(machine, cpu_attributes(unit.entry.passing)):
        return misfit.reason
    source = Build(machine).source([bench])
    formats = ["float", *(name for name in ("half", "bfloat") if re.search(rf"\b{name}\b", source))]
    runs = (build.run({bench: [[record]]})[bench] for build in (build_of(setup), _reference_of(setup)))
    both = [ran for ran in runs if isinstance(ran, Ran)]
    if miscomputed := [name for ran in both for name in machine.back_end.machine.miscomputed_in(ran.program)]:
        return f"this emulator miscomputes {', '.join(miscomputed)}"
    used_the_library = any(ran.library for ran in both)
    if used_the_library and any(library_misfits(machine, name) for name in formats):
        return "the runtime library does not pass floating point as this code does"
    if audit := machine.back_end.emulator_audit:
        listings = (_assembly(build, bench) for build in (build_of(setup), _reference_of(setup)))
        features = (word for each in unit.routines.values() for word in each.passing if "target-features" in word)
        if miscomputed := audit("\n".join(listings), ModuleRunner(machine, (*unit.entry.passing, *features))):
            return f"this emulator miscomputes {', '.join(miscomputed)}"
    if setup.tool is Tool.OPT and _alone(Build(machine), bench, record) != expected:
        return "two builds differ, but they do so without opt too"
    return ""


def _against_other_releases(setup: Setup, agreed: dict[Bench, dict[bytes, bytes]]) -> Iterator[tuple[Bench, Judged]]:
    """A release that differs may be the wrong one itself, unless an older and a newer one agree."""
    others = list(_other_releases(setup.toolchain)) if agreed and setup.tool is Tool.LLC else []
    given = {bench: [[record] for record in pairs] for bench, pairs in agreed.items()}
    runs = [_reference_of(setup, toolchain).run(given) for toolchain in others]
    for bench, pairs in agreed.items():
        answers = [ran.results for run in runs if isinstance(ran := run[bench], Ran)]
        for (record, own), *theirs in zip(pairs.items(), *answers, strict=True):
            differing = [each for each in theirs if isinstance(each, bytes) and each != own]
            if len(differing) == 2 and differing[0] == differing[1]:
                wrong = Wrong(setup, _renamed(bench, setup), record, differing[0], own)
                versions = " and ".join(toolchain.version for toolchain in others)
                doubt = _doubt(wrong)
                yield (
                    bench,
                    _unknown(doubt) if doubt else _miscompile(wrong, f"the expected value is that of LLVM {versions}"),
                )
                break
            if differing and len(differing) == len(theirs):
                yield bench, _unknown("another release gives other values, and either may be the wrong one")
                break


def _other_releases(own: Toolchain) -> Iterator[Toolchain]:
    """The newest release at hand, if it is newer, and the nearest that is not. None is fetched for this."""
    others = [major for major in releases.at_hand() if str(major) != own.name]
    newer, older = [x for x in others if x > own.major], [x for x in others if x <= own.major]
    for major in (*newer[-1:], *older[-1:]):
        with suppress(ToolError):  # A broken copy of another release says nothing about this one.
            yield releases.toolchain(str(major))


def _assembly(build: Build, bench: Bench) -> str:
    """The instructions of the unit's functions, each under its name."""
    syntax = build.machine.back_end.assembly
    pattern = rf'^"?({re.escape(bench.prefix)}(?:\.use)?(?:\.\d+)?)(?:@@\d+")?:.*?\n(.*?)^(?:{syntax.function_end})'
    functions = re.findall(pattern, build.listing(bench), re.MULTILINE | re.DOTALL)
    return "\n".join(f"{name}:\n{read_assembly(body, syntax).text}" for name, body in functions)


def _miscompile(wrong: Wrong, grounds: str) -> Judged:
    setup, bench, record, expected, got = wrong
    if isinstance(got, Trap):
        difference = Difference(Aspect.TRAP, bench.result(expected), f"{got.name} when the compiled code runs")
    else:
        difference = bench.difference(expected, got)
    found = Counterexample(Input(()), bench.arguments(record), *difference)
    build = build_of(setup)
    output = own_text(setup, Build(build.machine).source([bench])) if build.optimizer else _assembly(build, bench)
    remarks: tuple[str, ...] = (grounds, _ASSUMED)
    if bench.unit.loggers:
        remarks += ("each @f.use only notes its arguments and returns the given value, and is compiled apart at -O1",)
    if build.optimizer and _alone(Build(at_level(build.machine, "-O0"), setup), bench, record) == expected:
        remarks += ("opt's output gives the expected value at -O0, so the fault may be in llc",)
    evidence = {VSCALE_EVIDENCE: str(bench.vscale)} if bench.vscale else {}
    symptom = Symptom(aspect=difference.aspect)
    verdict = Verdict(
        Kind.MISCOMPILE, found.summary(), symptom, found, output=output, evidence=evidence, remarks=remarks
    )
    return Judged(verdict, wrong)
