"""The oracle for instructions that the chosen CPU lacks. A release build of `llc` emits them without a word."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oracles.compiler.listings import listings
from oracles.compiler.machine_form import on_machine
from oracles.llvm import process
from oracles.llvm.cpus import features_lacking, listed_for
from oracles.setup import Options, Setup
from oracles.symptom import Breakdown, Symptom
from oracles.targets.flags import abi_flags, architecture_flags, cpu_attributes, cpu_flags, values_of
from oracles.verdict import TESTED, Verdict
from reference.ir.function import Function
from reference.refinement.judgement import Kind

_INSTRUCTION = re.compile(r"^\t([a-z].*?)\s*(?:#|//|@) encoding: \[(.*)\]", re.MULTILINE)
_REQUIRES = re.compile(r"<inline asm>:(\d+):\d+: (?:error: |note: )?instruction requires[^:]*: (.*)")


class _Instruction(NamedTuple):
    text: str
    # As `llc` prints it, with a letter for each byte that the linker fills in.
    encoding: str

    @property
    def mnemonic(self) -> str:
        return self.text.split()[0]

    @property
    def bytes(self) -> bytes:
        return bytes(int(each, 16) if each.startswith("0x") else 0 for each in self.encoding.split(","))


def examine(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    """A crash of `llc` is left to the execution oracle."""
    verdicts = [TESTED] * len(functions)
    by_cpu: defaultdict[tuple[str, ...], dict[int, list[_Instruction]]] = defaultdict(dict)
    for place, listing in enumerate(listings(setup, functions, options._replace(watch=None))):
        if isinstance(listing, Verdict):
            verdicts[place] = Verdict(Kind.UNKNOWN, listing.detail)
        else:
            cpu = cpu_attributes(on_machine(setup, functions[place]).attributes)
            by_cpu[cpu][place] = [_Instruction(*each) for each in _INSTRUCTION.findall(listing)]
    find = _by_their_encodings if setup.back_end.features_needed else _by_the_assembler
    for cpu, codes in by_cpu.items():
        lacking = find(setup, cpu, [each for code in codes.values() for each in code])
        for place, code in codes.items():
            if foreign := next((each for each in code if each in lacking), None):
                verdicts[place] = _fault(foreign, lacking[foreign], code)
    return iter(verdicts)


def _fault(foreign: _Instruction, feature: str, code: Sequence[_Instruction]) -> Verdict:
    symptom = Symptom(Breakdown.FOREIGN_INSTRUCTION, f"{foreign.mnemonic} without {feature}")
    reason = f"llc emits {foreign.mnemonic}, which needs {feature}, and the CPU lacks that"
    return Verdict(Kind.CRASH, reason, symptom, output="\n".join("  " + " ".join(each.text.split()) for each in code))


def _by_the_assembler(setup: Setup, cpu: tuple[str, ...], code: Sequence[_Instruction]) -> dict[_Instruction, str]:
    """`llc` checks inline assembly against the CPU. Its other complaints are about labels that we leave out."""
    lines = r"\0A".join(each.text.replace("$", "$$").replace('"', "") for each in code)
    text = f'define void @f() {" ".join(cpu)} {{ call void asm sideeffect "{lines}", ""()  ret void }}'
    log = process.run([setup.toolchain.llc, *abi_flags(setup.flags), "-O0", "-o", "-"], text.encode()).log
    return {code[int(line) - 1]: feature.strip() for line, feature in _REQUIRES.findall(log)}


def _by_their_encodings(setup: Setup, cpu: tuple[str, ...], code: Sequence[_Instruction]) -> dict[_Instruction, str]:
    back_end, toolchain, architecture = setup.back_end, setup.toolchain, architecture_flags(setup.flags)
    assert back_end.features_needed
    names = {_bare(name): name for name in listed_for(toolchain, architecture).features}
    needs = {each: back_end.features_needed(each.bytes, back_end.pointer_bits) for each in set(code)}
    needs = {each: frozenset(names[x] for x in map(_bare, needed) if x in names) for each, needed in needs.items()}
    # A function's own CPU comes before that of the flags, whose features are added to its own.
    own = cpu_flags(cpu)
    chosen = [*values_of(own, "mcpu"), *values_of(setup.flags, "mcpu")[-1:], ""][0]
    given = ",".join((*values_of(own, "mattr"), *values_of(setup.flags, "mattr")))
    asked = tuple(sorted(frozenset[str]().union(*needs.values())))
    lacking = features_lacking(toolchain, architecture, chosen, given, asked) or frozenset()
    return {each: min(needed & lacking) for each, needed in needs.items() if needed & lacking}


def _bare(feature: str) -> str:
    """A decoder and LLVM differ in case and punctuation, as in SSE4_1 and sse4.1."""
    return re.sub(r"[_.-]", "", feature.lower())
