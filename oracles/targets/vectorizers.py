"""The pipelines of `opt` that generated loops and chains go through. Each batch draws its own."""

import random
from collections.abc import Callable
from typing import NamedTuple

from oracles.targets.flags import Flags

LOOP_VECTORIZE, SLP, LOAD_STORE = "loop-vectorize", "slp-vectorizer", "load-store-vectorizer"
UNROLL, WHOLE_PIPELINE = "loop-unroll", "default<O3>"


class _Cpu(NamedTuple):
    triple: str
    # One of these is drawn. Each is a value of -mattr, or of -mcpu if it has no sign.
    variants: tuple[str, ...] = ("",)
    is_scalable: bool = False
    # Whether it has an explicit vector length, with which a loop's tail can be folded.
    has_length: bool = False


_X86, _AARCH64 = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"
_SSE = _Cpu(_X86, ("", "+sse4.2", "+avx", "+avx2", "+avx2,+fma", "skylake", "znver2", "znver3"))
_AVX512 = _Cpu(_X86, ("+avx512f", "+avx512bw,+avx512vl,+avx512dq", "skylake-avx512", "icelake-server", "znver4"))
_NEON = _Cpu(_AARCH64, ("", "+dotprod", "+dotprod,+i8mm,+fullfp16", "neoverse-n1", "apple-m1", "cortex-a55"))
_SVE = _Cpu(_AARCH64, ("+sve", "+sve2", "+sve2,+dotprod,+i8mm", "neoverse-v1", "neoverse-v2"), is_scalable=True)
_RVV = _Cpu("riscv64-unknown-linux-gnu", ("+v", "+v", "+v,+zvl256b", "+v,+zvfh,+zbb"), True, has_length=True)
_OTHERS = (
    _Cpu("powerpc64le-unknown-linux-gnu", ("pwr8", "pwr9")),
    _Cpu("s390x-unknown-linux-gnu", ("z13", "z15")),
    _Cpu("thumbv8.1m.main-none-eabi", ("+mve.fp",)),
    _Cpu("wasm32-unknown-unknown", ("+simd128",)),
)
_CPUS = (*[_SSE, _AVX512, _NEON, _SVE, _RVV] * 3, _SSE, _RVV, *_OTHERS)
# The unroller does little unless a CPU's tuning asks for it. Apple's also ask for parallel reductions.
_UNROLLING_CPUS = (
    *[_Cpu(_AARCH64, ("apple-m1", "apple-m1", "apple-m4"))] * 3,
    _Cpu(_AARCH64, ("cortex-a55", "cortex-a510", "neoverse-v2")),
    _Cpu(_X86, ("x86-64", "skylake", "znver3", "znver4")),
    _Cpu("riscv64-unknown-linux-gnu", ("sifive-u74", "sifive-x280")),
    _Cpu("thumbv7em-none-eabi", ("cortex-m4", "cortex-m7")),
    *_OTHERS[:2],
)

# An option is a few flags that go together, with the share of pipelines that have it.
_Options = tuple[tuple[float, str], ...]

_LOOP_OPTIONS: _Options = (
    (0.3, "-enable-interleaved-mem-accesses"),
    (0.2, "-enable-masked-interleaved-mem-accesses"),
    (0.2, "-prefer-inloop-reductions"),
    (0.1, "-prefer-predicated-reduction-select"),
    (0.2, "-force-ordered-reductions -hints-allow-reordering=false"),
    (0.2, "-vectorizer-maximize-bandwidth"),
    (0.5, "-enable-early-exit-vectorization"),
    (0.3, "-enable-histogram-loop-vectorization"),
    (0.1, "-force-widen-divrem-via-safe-divisor"),
    (0.15, "-force-target-instruction-cost=1"),
    (0.15, "-vectorizer-min-trip-count=2"),
    (0.1, "-lv-strided-pointer-ivs"),
    (0.1, "-vectorizer-consider-reg-pressure"),
    (0.15, "-vectorize-num-stores-pred=4"),
)
_SLP_OPTIONS: _Options = (
    (0.3, "-slp-revec"),
    (0.2, "-slp-vectorize-non-power-of-2"),
    (0.15, "-slp-vectorize-hor-store"),
    (0.15, "-slp-min-reg-size=32"),
    (0.1, "-slp-max-reg-size=512"),
    (0.05, "-slp-min-tree-size=1"),
)
_UNROLL_OPTIONS: _Options = (
    (0.7, "-unroll-runtime"),
    (0.6, "-unroll-allow-partial"),
    (0.6, "-unroll-add-parallel-reductions"),
    (0.25, "-unroll-runtime-multi-exit"),
    (0.15, "-unroll-remainder"),
)
_THRESHOLDS = (0, 0, -2, -5, -10, -20, -99, -99, -99999)
_TAIL_FOLDING_STYLES = ("data", "data-without-lane-mask", "data-and-control")


class Pipeline(NamedTuple):
    """A release must accept the flags of `base`. Each of the `options` is left out where it is not accepted."""

    base: Flags
    options: tuple[Flags, ...]

    def flags(self, accepts: Callable[[Flags], bool]) -> Flags:
        return (*self.base, *(flag for option in self.options if accepts(option) for flag in option))


def draw_pipeline(source: random.Random, passes: str) -> Pipeline:
    cpu = source.choice(_UNROLLING_CPUS if passes == UNROLL else _CPUS)
    base = [f"-passes={passes}", f"-mtriple={cpu.triple}"]
    if variant := source.choice(cpu.variants):
        base.append(f"-mattr={variant}" if variant.startswith("+") else f"-mcpu={variant}")
    options: list[str] = []
    if passes == LOOP_VECTORIZE:
        options = _loop_options(source, cpu)
    elif passes == UNROLL:
        options = _unroll_options(source)
    elif passes == SLP:
        threshold = source.choice(_THRESHOLDS)
        options = [f"-slp-threshold={threshold}"] if threshold else []
        options += _some_of(source, _SLP_OPTIONS)
    return Pipeline(tuple(base), tuple(tuple(option.split()) for option in options))


def _some_of(source: random.Random, options: _Options) -> list[str]:
    return [option for share, option in options if source.random() < share]


def _loop_options(source: random.Random, cpu: _Cpu) -> list[str]:
    # A quarter of the pipelines are what clang runs, since a fault there matters most.
    if source.random() < 0.25:
        return []
    options = _some_of(source, _LOOP_OPTIONS)
    width = source.choice((0, 0, 0, 1, 2, 2, 4, 4, 4, 8, 16))
    if width:
        options.append(f"-force-vector-width={width}")
    if interleave := source.choice((2, 3, 4) if width == 1 else (0, 0, 1, 1, 2, 2, 3, 4)):
        options.append(f"-force-vector-interleave={interleave}")
    if cpu.is_scalable:
        options.append(f"-scalable-vectorization={source.choice(('on', 'on', 'on', 'off'))}")
    if source.random() < 0.35:
        return [*options, *_tail_folding(source, cpu)]
    if source.random() < 0.4:
        # LLVM does not check that a forced epilogue is no wider than the main loop, which it has to be.
        if width > 1:
            options.append(f"-epilogue-vectorization-force-VF={source.choice((2, max(width // 2, 2)))}")
        options.append("-epilogue-vectorization-minimum-VF=2")
    if cpu.has_length and source.random() < 0.3:
        options.append("-prefer-predicate-over-epilogue=scalar-epilogue")
    return options


def _unroll_options(source: random.Random) -> list[str]:
    # A third of the pipelines are what clang runs for the CPU.
    if source.random() < 1 / 3:
        return []
    options = _some_of(source, _UNROLL_OPTIONS)
    if count := source.choice((0, 0, 2, 3, 4, 4, 8)):
        options.append(f"-unroll-count={count}")
    if source.random() < 0.5:
        options.append(f"-unroll-runtime-epilog={source.choice(('true', 'false'))}")
    return options


def _tail_folding(source: random.Random, cpu: _Cpu) -> list[str]:
    otherwise = source.choice(("else-scalar-epilogue", "else-scalar-epilogue", "dont-vectorize"))
    options = [f"-prefer-predicate-over-epilogue=predicate-{otherwise}"]
    if cpu.is_scalable and not cpu.has_length and source.random() < 0.4:
        return [*options, "-enable-wide-lane-mask"]
    if source.random() < 0.6:
        style = "data-with-evl" if cpu.has_length and source.random() < 0.7 else source.choice(_TAIL_FOLDING_STYLES)
        options.append(f"-force-tail-folding-style={style}")
    return options
