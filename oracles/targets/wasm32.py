"""WebAssembly with SIMD, run in wasmtime."""

from oracles.machines import wasm
from oracles.machines.objects import InstructionSet
from oracles.targets.flags import DEFAULT_LEVEL, Flags, flag_sets
from oracles.targets.target import AssemblySyntax, BackEnd, DraftEncoding
from reference.ir.target_intrinsics.row import Extension

_TRIPLE = "wasm32-unknown-unknown"
_MULTIPLE_RESULTS = "-mattr=+multivalue,+tail-call -target-abi=experimental-mv"


def _obstacle(major: int, _: Flags) -> str:
    return "LLVM 10 emits a draft of wasm SIMD that no engine runs" if major <= 10 else ""


WASM32 = BackEnd(
    name="wasm32",
    triple=_TRIPLE,
    flags=(f"-mtriple={_TRIPLE}", "-mattr=+simd128", DEFAULT_LEVEL),
    variations=flag_sets("", "", "", "", "-mattr=+relaxed-simd", _MULTIPLE_RESULTS),
    common_cpus=("mvp", "lime1"),
    flag_marker="wasm32",
    instruction_set=InstructionSet.WASM,
    extensions=(Extension.WASM,),
    pointer_bits=32,
    # Naming a value and marking a block are free.
    assembly=AssemblySyntax(
        comment="# ",
        free=r"local\.|block|loop|end_",
        calls="call",
        traps="unreachable",
        function_end=r"\s+end_function",
    ),
    machine=wasm.MACHINE,
    obstacle=_obstacle,
    module_conventions=("preserve_mostcc", "swiftcc"),
    draft_encoding=DraftEncoding(final_in=13, description="a draft wasm SIMD opcode that no engine runs"),
    upstream_name="WebAssembly",
)
