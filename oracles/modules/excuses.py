"""Why a tool may break down on valid IR and yet have no bug. Not every back end takes all of LLVM's IR."""

import re

from oracles.llvm.crash import says_it_is_unsupported
from oracles.modules.outline import Outline
from oracles.modules.run_lines import is_for
from oracles.setup import Setup
from oracles.symptom import Breakdown
from oracles.targets.target import Tool
from oracles.verdict import Verdict

# Every back end has to compile these intrinsics, at the integer types at least.
_PORTABLE_INTRINSICS = (
    r"abs|[su]m(in|ax)|[su]cmp|ct(pop|lz|tz)|bswap|bitreverse|fsh[lr]|[su](add|sub|mul|shl)\.(sat|with)"
    r"|vector\.reduce\.([su]m(in|ax)|add|mul|and|x?or)|mem(cpy|move|set)|lifetime|assume|expect|dbg|trap|fabs|copysign"
)
# Each pattern matches a token that some back ends, or some CPUs, do not handle.
_NOT_PORTABLE = {
    "an intrinsic": rf"@llvm\.(?!({_PORTABLE_INTRINSICS})\b).*",
    "inline assembly": "asm",
    "a special type": "x86_(fp80|amx|mmx)|ppc_fp128|fp128|b?half|bfloat|target|token",
    "a scalable vector": "vscale",
    "an address space": "addrspace|addrspacecast",
    "a calling convention": r"(?!(c|fast|cold)cc)\w*cc|\w+_kernel|spir_func|amdgpu_\w+|ptx_\w+|musttail",
    "an argument of a special ABI": "inalloca|preallocated|swift(error|self|async)|nest",
    "a garbage collector": 'gc|"deopt"|"gc-transition"',
    "variable arguments": "va_arg",
    "data beside its code": "prefix|prologue",
    "instrumentation": 'shadowcallstack|safestack|"(split-stack|fentry-call|patchable-function.*|function-instrument)"',
    "Windows exception handling": "catchswitch|catchpad|cleanuppad",
    "an integer of more than 128 bits": r"i(129|1[3-9]\d|[2-9]\d\d|\d{4,})",
}
# The same for what no single token of a function shows. These patterns match lines.
_NOT_PORTABLE_LINES = {
    "a comdat that not every object format has": r"^\$.* = comdat (?!any)",
    "a global that needs a special relocation": r"^@.*\bptrtoint\b",
    "a landing pad of another ABI": r"= landingpad (?!\{ ?(ptr|i8\*), ?i32 ?\})",
}
_MACHINE_INTRINSIC = re.compile(
    r"@llvm\.(x86|aarch64|arm|riscv|wasm|ppc|s390|amdgcn|r600|nvvm|mips|hexagon|loongarch|bpf|ve|xcore|spv|dx)\."
)
_CPU_ATTRIBUTES = frozenset(('"target-cpu"', '"target-features"'))
_SCALABLE_FEATURE = re.compile(r"\+(sve|sme|v\b|zve)")
_ASKS_THE_COST_MODEL = re.compile("vector|slp|cost", re.IGNORECASE)
_GIVES_UP = (Breakdown.CANNOT_SELECT, Breakdown.FATAL_ERROR)


def excuse(setup: Setup, text: str, verdict: Verdict) -> str:
    """Why this crash or hang on this module is not known to be a bug, if it is not."""
    if says_it_is_unsupported(verdict):
        return "LLVM says that it does not handle this"
    outline = Outline(text)
    tokens = {token for each in outline.definitions.values() for token in each.tokens}
    tokens.update(outline.attribute_tokens())
    features = " ".join((*setup.flags, *(token for token in tokens if token.startswith('"'))))
    lacks_scalable_vectors = "vscale" in tokens and not _SCALABLE_FEATURE.search(features)
    if setup.tool is Tool.LLC:
        if lacks_scalable_vectors:
            return "it has scalable vectors, and the machine has none"
        return _back_end_excuse(setup, outline, tokens, verdict)
    has_triple = outline.triple or "mtriple" in features
    if lacks_scalable_vectors and has_triple and _ASKS_THE_COST_MODEL.search(verdict.pass_name):
        return "it has scalable vectors, with a triple and features that have none"
    return ""


def _back_end_excuse(setup: Setup, outline: Outline, tokens: set[str], verdict: Verdict) -> str:
    name, is_own = setup.target.name, is_for(setup.back_end, outline.triple)
    names_a_cpu = not _CPU_ATTRIBUTES.isdisjoint(tokens)
    if names_a_cpu and not is_own:
        return f"it names a CPU, and its triple is not {name}'s"
    # Whoever chose the CPU or the flags meant the module for this back end. Even so, a feature may be missing.
    is_meant_for_it = (is_own or not outline.triple) and (names_a_cpu or setup.flags != setup.target.flags)
    if is_meant_for_it and verdict.symptom.breakdown not in _GIVES_UP and _can_be_meant_for(setup, tokens):
        return ""
    for what, pattern in _NOT_PORTABLE.items():
        if found := next((token for token in sorted(tokens) if re.fullmatch(pattern, token)), None):
            return f"it has {what} ({found}), which {name} need not handle"
    for what, pattern in _NOT_PORTABLE_LINES.items():
        if re.search(pattern, outline.text, re.MULTILINE):
            return f"it has {what}, which {name} need not handle"
    return ""


def _can_be_meant_for(setup: Setup, tokens: set[str]) -> bool:
    """Whether each of its machine-specific intrinsics is this back end's."""
    architecture = setup.back_end.triple.replace("powerpc", "ppc").replace("s390x", "s390")
    found = (_MACHINE_INTRINSIC.match(token) for token in tokens)
    return all(architecture.startswith(each[1]) for each in found if each)
