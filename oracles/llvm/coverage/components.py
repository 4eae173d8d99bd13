"""The parts of LLVM that are watched: for each pass and back end, the source files that hold its folds."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from oracles.llvm.coverage.image import Image


class Component(NamedTuple):
    name: str
    # A regular expression for the beginnings of the names of its source files.
    sources: str


_SIMPLIFY = "InstructionSimplify|ValueTracking|ConstantFold|ConstantRange\\.|KnownBits|CmpInstAnalysis|VectorUtils"
_TARGET_INTRINSICS = "X86InstCombineIntrinsic|AArch64TargetTransformInfo|ARMCommonInstCombineIntrinsic"
_PASSES = {
    "instcombine": f"InstCombine|InstructionCombining|{_SIMPLIFY}|{_TARGET_INTRINSICS}",
    "instsimplify": _SIMPLIFY,
    "aggressive-instcombine": "AggressiveInstCombine|TruncInstCombine",
    "vector-combine": "VectorCombine",
    "slp-vectorizer": "SLPVectorizer",
    "loop-vectorize": "LoopVectoriz|VPlan|LoopAccessAnalysis|IVDescriptors",
    "loop-unroll": "LoopUnroll(Pass|Runtime)?\\.|LoopPeel",
    "load-store-vectorizer": "LoadStoreVectorizer",
    "bdce": "BDCE|DemandedBits",
    "constraint-elimination": "Constraint(Elimination|System)",
    "correlated-propagation": "CorrelatedValuePropagation|LazyValueInfo",
    "early-cse": "EarlyCSE",
    "gvn": "GVN\\.|VNCoercion",
    "reassociate": "Reassociate",
    "scalarizer": "Scalarizer",
    "sccp": "SCCP",
    "simplifycfg": "SimplifyCFG",
    "sroa": "SROA",
}
PIPELINE = "pipeline"
INSTCOMBINE = Component("instcombine", _PASSES["instcombine"])

_SELECTION_DAG = (
    "DAGCombiner|SelectionDAG(Builder)?\\.|TargetLowering\\.|Legalize(DAG|\\w+Types|Types|VectorOps)|CodeGenPrepare"
)
_SELECTION_DAG_OF_A_TARGET = "ISel|FastISel|InstrInfo|\\w*Peephole|Interleaved"
_GLOBAL_ISEL = "CombinerHelper|LegalizerHelper|Legalizer\\.|GISel|IRTranslator"
_GLOBAL_ISEL_OF_A_TARGET = "InstructionSelector|\\w*Legalizer|RegisterBankInfo|CallLowering|GlobalISel"
# The files of the other back ends begin with the name that the issue tracker has for them.
_FILE_PREFIXES = {"RISC-V": "RISCV", "PowerPC": "PPC"}


def of_pipeline(flags: Sequence[str]) -> Component:
    """A pipeline has the files of all its passes. One that names no pass of the table, such as -O2, has them all."""
    words = {word.lstrip("-") for flag in flags for word in re.findall(r"[\w-]+", flag)}
    passes = [name for name in _PASSES if name in words]
    return Component(",".join(passes) or PIPELINE, "|".join(_PASSES[name] for name in passes or _PASSES))


def passes_with(files: Collection[str]) -> list[str]:
    """The passes that have one of these source files."""
    return [name for name, sources in _PASSES.items() if any(map(re.compile(sources).match, files))]


def of_back_end(name: str, upstream_name: str, *, global_isel: bool) -> Component:
    prefix = _FILE_PREFIXES.get(upstream_name, upstream_name)
    if global_isel:
        return Component(name, f"{_GLOBAL_ISEL}|{prefix}({_GLOBAL_ISEL_OF_A_TARGET})")
    return Component(name, f"{_SELECTION_DAG}|{prefix}({_SELECTION_DAG_OF_A_TARGET})")


@lru_cache(maxsize=256)
def files_of(image: Image, component: Component) -> tuple[str, ...]:
    return tuple(filter(re.compile(component.sources).match, image.file_names))
