"""A profile for each target."""

from dataclasses import dataclass

Flags = tuple[str, ...]


@dataclass(frozen=True)
class Target:
    """`variations` are the other flags that campaigns try: passes for `opt`, features for `llc`."""

    flags: Flags
    variations: tuple[Flags, ...] = ((),)
    machine: str = ""
    # Features under which code is counted, for missed and harmful folds.
    cost_features: Flags = ()
    # The target that does the work which this one hands back.
    fallback: str = ""


def _split(*texts: str) -> tuple[Flags, ...]:
    return tuple(tuple(text.split()) for text in texts)


# At its usual threshold SLP finds small functions not worth vectorizing.
EAGER_SLP = "-slp-threshold=-99"
_X86, _ARM = "-mtriple=x86_64-unknown-linux-gnu", "-mtriple=aarch64-unknown-linux-gnu"
_PIPELINES = _split(
    "-passes=instsimplify",
    "-passes=vector-combine",
    "-passes=aggressive-instcombine",
    f"-passes=vector-combine {_X86}",
    f"-passes=vector-combine {_X86} -mattr=+avx2",
    f"-passes=vector-combine {_ARM}",
    f"-passes=slp-vectorizer {_X86} -mattr=+avx2",
    f"-passes=slp-vectorizer {_ARM}",
    f"-passes=slp-vectorizer {_X86} {EAGER_SLP}",
    f"-passes=default<O2> {_X86} -mattr=+avx2",
    f"-passes=default<O2> {_ARM}",
)
_NEON = _split("", "", "", "-mattr=+dotprod,+sha3")

TARGETS = {
    "opt": Target(("-passes=instcombine",), _PIPELINES),
    "wasm32": Target(("-mtriple=wasm32-unknown-unknown", "-mattr=+simd128", "-O2"), machine="wasm32"),
    "aarch64": Target(("-mtriple=aarch64-linux-gnu", "-O2"), _NEON, "aarch64"),
    "aarch64-gisel": Target(
        ("-mtriple=aarch64-linux-gnu", "-O2", "-global-isel", "-global-isel-abort=0"),
        _NEON,
        "aarch64",
        fallback="aarch64",
    ),
    "x86-64": Target(
        ("-mtriple=x86_64-linux-gnu", "-O2"),
        _split("", "-mattr=+sse4.2", "-mattr=+avx2", "-mcpu=haswell", "-mcpu=skylake-avx512", "-mcpu=icelake-server"),
        "x86-64",
        cost_features=("-mcpu=skylake-avx512",),
    ),
    "riscv64": Target(
        ("-mtriple=riscv64-linux-gnu", "-mattr=+m,+f,+d,+v", "-target-abi=lp64d", "-O2"),
        _split("", "-mattr=+zba,+zbb,+zbs"),
        "riscv64",
    ),
}
DEFAULT_TARGETS = ("opt", "wasm32", "aarch64")
LEVELS = ("-O2", "-O2", "-O2", "-O3", "-O1", "-O0")
VERIFY_MACHINE_CODE = "-verify-machineinstrs"


def abi_flags(flags: Flags) -> Flags:
    """The flags that two objects must share in order to call each other."""
    shared = ("mtriple", "march", "mattr", "mcpu", "target-abi", "float-abi")
    named = [_option(flag) in shared for flag in flags]
    # An option's value may stand apart from it.
    return tuple(f for i, f in enumerate(flags) if named[i] or (i and named[i - 1] and f[0] != "-"))


def completed(target: str, flags: Flags) -> Flags:
    """Flags that name no triple would compile for this host, so they are added to the back end's own."""
    if target == "opt" or any(_option(flag) in ("mtriple", "march") for flag in flags):
        return flags
    # Only -mattr may be given twice.
    given = {_option(flag) for flag in flags} - {"mattr"}
    return (*(flag for flag in TARGETS[target].flags if _option(flag) not in given), *flags)


def _option(flag: str) -> str:
    return "O" if flag.startswith("-O") else flag.lstrip("-").partition("=")[0]


def implied_target(flags: Flags) -> str | None:
    """The target that flags are meant for, where they say."""
    text = " ".join(flags)
    if "passes" in text:
        return "opt"
    for word, name in (
        ("global-isel", "aarch64-gisel"),
        ("wasm32", "wasm32"),
        ("aarch64", "aarch64"),
        ("x86", "x86-64"),
        ("riscv64", "riscv64"),
    ):
        if word in text:
            return name
    return None
