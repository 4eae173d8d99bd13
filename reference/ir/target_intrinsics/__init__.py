"""The machines' own intrinsics, a file for each. `semantics/target_intrinsics.py` wires their rules to lanes."""

from reference.errors import Unsupported
from reference.ir.function import Block, Function, Instruction, Param
from reference.ir.target_intrinsics import neon, sve, wasm, x86
from reference.ir.target_intrinsics.row import Extension, Signature, TargetIntrinsic
from reference.ir.types import VOID, format_type
from reference.ir.values import Const, Operand, signed, splat

BY_EXTENSION: dict[Extension, dict[str, TargetIntrinsic]] = {
    extension: {f"{extension}.{name}": row for name, row in rows}
    for extension, rows in (
        (Extension.X86, x86.rows()),
        (Extension.NEON, neon.aarch64_rows()),
        (Extension.SVE, sve.rows()),
        (Extension.ARM_NEON, neon.arm_rows()),
        (Extension.WASM, wasm.rows()),
    )
}
TARGET_INTRINSICS = {op: row for rows in BY_EXTENSION.values() for op, row in rows.items()}
EXTENSION_OF = {op: extension for extension, rows in BY_EXTENSION.items() for op in rows}


def target_calls(function: Function) -> list[Instruction]:
    return [each for each in function.instructions() if each.op in TARGET_INTRINSICS]


def lone_call(op: str, form: Signature, immediate: int | None = None) -> Function:
    """A function that only calls the intrinsic, on its own arguments and the immediate if that takes one."""
    *given, result = form
    params = [Param(type_, f"a{place}") for place, type_ in enumerate(given)]
    operands: list[Operand] = [param.ref for param in params]
    if immediate is not None:
        operands[-1] = splat(params.pop().type, immediate)
    call = Instruction("r", op, result, tuple(operands))
    return Function("f", tuple(params), result, (Block("entry", (call, Instruction("", "ret", VOID, (call.ref,)))),))


def with_needed_features(function: Function) -> Function:
    """Like one that clang makes, the function asks for the features that its intrinsics need, and for no others."""
    needed = {each for call in target_calls(function) for each in TARGET_INTRINSICS[call.op].features.split(",")}
    features = ",".join(sorted(needed - {""}))
    return function._replace(attributes=(f'"target-features"="{features}"',) if features else ())


def require_modelled(call: Instruction, types: Signature) -> None:
    """LLVM's verifier lets through types and amounts that no instruction has, so those are not called invalid."""
    row = TARGET_INTRINSICS[call.op]
    if types not in row.forms:
        raise Unsupported(f"llvm.{call.op} on {', '.join(map(format_type, types))}")
    if call.flags:
        raise Unsupported(f"llvm.{call.op} with fast-math flags")
    if row.immediates:
        last = call.operands[-1]
        lane = last.splat if isinstance(last, Const) and last.defined else None
        if lane is None or signed(lane, last.type.bits) not in row.immediates(call.type.bits):
            raise Unsupported(f"llvm.{call.op} with a last argument that the instruction cannot encode")
