"""The instructions and intrinsics that touch memory: what each operand is for, and which types fit."""

from reference.errors import Unsupported
from reference.ir.function import Function, Instruction
from reference.ir.types import I8, I32, PTR, VOID, Type
from reference.ir.values import Const, Operand, Ref

# An access that has a `value` is a store. With `pointers`, each lane has an address of its own.
VECTOR_ACCESSES = {
    "masked.load": ("pointer", "mask", "passthru"),
    "masked.store": ("value", "pointer", "mask"),
    "masked.gather": ("pointers", "mask", "passthru"),
    "masked.scatter": ("value", "pointers", "mask"),
    "masked.expandload": ("pointer", "mask", "passthru"),
    "masked.compressstore": ("value", "pointer", "mask"),
    "vp.load": ("pointer", "mask", "length"),
    "vp.store": ("value", "pointer", "mask", "length"),
    "vp.gather": ("pointers", "mask", "length"),
    "vp.scatter": ("value", "pointers", "mask", "length"),
    "vp.strided.load": ("pointer", "stride", "mask", "length"),
    "vp.strided.store": ("value", "pointer", "stride", "mask", "length"),
}
ACCESSES = {"load": ("pointer",), "store": ("value", "pointer"), **VECTOR_ACCESSES}
# Up to LLVM 21 these take their alignment as an operand, after the pointer. We keep it as the pointer's attribute.
WITH_ALIGNMENT_OPERAND = ("masked.load", "masked.store", "masked.gather", "masked.scatter")
# These have a destination, a source or a byte, and a length. The last operand, which says `volatile`, is left out.
BULK = ("memcpy", "memmove", "memset")
LIFETIMES = ("lifetime.start", "lifetime.end")
# It has a vector of pointers, a number to add to what each points to, and a mask.
HISTOGRAM = "vector.histogram.add"
MEMORY_INTRINSICS = frozenset({*VECTOR_ACCESSES, *BULK, *LIFETIMES, HISTOGRAM})
WRITERS = frozenset({*(op for op, roles in ACCESSES.items() if "value" in roles), *BULK, *LIFETIMES, HISTOGRAM})
POINTER_CASTS = ("ptrtoint", "inttoptr")
MEMORY_OPS = frozenset({*ACCESSES, *MEMORY_INTRINSICS, *POINTER_CASTS, "getelementptr", "alloca", "global"})


def pointer_place(op: str) -> int:
    """Which operand of an access is its address."""
    return int("value" in ACCESSES[op])


def alignment_of(access: Instruction, place: int) -> int:
    """The alignment that an instruction promises for one of its operands."""
    if access.op in ("load", "store"):
        return access.attributes.align
    return access.operand_attributes[place].align or 1 if access.operand_attributes else 1


def fits(each: Instruction) -> bool:
    """Whether an instruction of `MEMORY_OPS` is well typed."""
    types = [operand.type for operand in each.operands]
    if each.op in ACCESSES:
        return _fits_access(each, types)
    if each.op in BULK:
        second = I8 if each.op == "memset" else PTR
        return len(types) == 3 and types[:2] == [PTR, second] and _is_number(types[2]) and each.type == VOID
    if each.op in LIFETIMES:
        return types == [PTR] and each.type == VOID
    if each.op == HISTOGRAM:
        if len(types) != 3 or types[0].kind != "ptr" or not types[0].lanes or not _is_number(types[1]):
            return False
        if types[1].bits % 8:
            raise Unsupported(f"{each.op} of a type that is not whole bytes")
        return types[2] == types[0].with_bits(1) and each.type == VOID
    if each.op in POINTER_CASTS:
        pointer, number = (types[0], each.type) if each.op == "ptrtoint" else (each.type, types[0])
        return pointer.kind == "ptr" and number == pointer.with_bits(number.bits)
    if each.op == "getelementptr":
        shapes = {(type_.lanes, type_.scalable) for type_ in types if type_.lanes} or {(0, False)}
        kinds = [type_.kind for type_ in (*types, each.type)]
        return kinds == ["ptr", "int", "ptr"] and shapes == {(each.type.lanes, each.type.scalable)}
    return not types and each.type == PTR


def _is_number(type_: Type) -> bool:
    return type_.kind == "int" and not type_.lanes


def _fits_access(each: Instruction, types: list[Type]) -> bool:
    roles = ACCESSES[each.op]
    if len(types) != len(roles) or (each.type == VOID) != ("value" in roles):
        return False
    moved = each.access_type
    if moved.kind == "pair" or moved.bits % 8:
        raise Unsupported(f"{each.op} of a struct, or of a type that is not whole bytes")
    wanted = {
        "pointer": PTR,
        "pointers": PTR._replace(lanes=moved.lanes, scalable=moved.scalable),
        "mask": moved.with_bits(1),
        "length": I32,
    }
    given = zip(roles, types, strict=True)
    typed = all(_is_number(type_) if role == "stride" else type_ == wanted.get(role, moved) for role, type_ in given)
    return typed and moved != VOID and (bool(moved.lanes) or each.op not in VECTOR_ACCESSES)


def marked_allocas(function: Function) -> dict[Operand, str]:
    """For the operand of each lifetime marker, the name of the alloca that it is."""
    markers = [each for each in function.instructions() if each.op in LIFETIMES]
    known = {each.name: each for each in function.instructions()} if markers else {}
    return {each.operands[0]: _alloca_behind(each.operands[0], known) for each in markers}


def _alloca_behind(pointer: Operand, known: dict[str, Instruction]) -> str:
    # An unreachable instruction may use itself, so the walk has a limit.
    for _ in known:
        if not isinstance(pointer, Ref) or pointer.name not in known:
            break
        made = known[pointer.name]
        if made.op == "alloca":
            return made.name
        stays = made.op == "getelementptr" and isinstance(index := made.operands[1], Const) and index.splat == 0
        if made.op != "bitcast" and not stays:
            break
        pointer = made.operands[0]
    raise Unsupported("a lifetime marker on something other than an alloca")
