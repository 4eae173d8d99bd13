"""Check that a function is well typed and in SSA form."""

from collections.abc import Iterator
from sys import maxsize

from reference.algebra.formulas import FLOAT_PREDICATES, INTEGER_PREDICATES
from reference.errors import Unsupported
from reference.ir import accesses, addresses, intrinsics
from reference.ir.control_flow import Dominators, predecessors
from reference.ir.function import PARTLY_CAPTURED, Attributes, Function, Instruction
from reference.ir.opcodes import FAST_MATH, FROM_INTEGERS, MUSTTAIL, OPCODES, Shape, converts
from reference.ir.types import I1, VOID, Type, format_type
from reference.ir.values import Const, Ref

Problem = tuple[Instruction, str]


def first_problem(function: Function) -> Problem | None:
    """Raises `Unsupported` for a valid use of types that the semantics do not cover."""
    for check in (_names, _types, _dominance):
        if problem := next(check(function), None):
            return problem
    return None


def is_valid(function: Function) -> bool:
    """Whether an edited function is still well formed and within the subset."""
    try:
        if first_problem(function):
            return False
        require_modelled_calls(function)
        require_modelled_memory(function)
    except Unsupported:
        return False
    return True


def require_modelled_calls(function: Function) -> None:
    """Raises `Unsupported` for a `musttail` call outside `tailcc`, under which alone every such call can be made."""
    for block in function.blocks:
        for place, each in enumerate(block.instructions):
            if MUSTTAIL in each.flags:
                after = block.instructions[place + 1]
                is_returned = after.op == "ret" and after.operands == ((each.ref,) if each.name else ())
                if not (is_returned and each.convention == function.convention == "tailcc"):
                    raise Unsupported("musttail, other than from tailcc to tailcc just before the ret")


def require_modelled_memory(function: Function) -> None:
    """Raises `Unsupported` for a use of memory that the semantics do not cover."""
    if not function.has_pointers:
        return
    for regions in (addresses.argument_regions, addresses.global_regions, addresses.constant_regions):
        regions(function)
    allocas = addresses.alloca_regions(function)
    if not allocas.keys() <= {each.name for each in function.blocks[0].instructions}:
        raise Unsupported("an alloca outside the entry block")
    accesses.marked_allocas(function)
    for each in function.instructions():
        words = {word for attributes in each.operand_attributes for word in attributes.words}
        if allocas and each.op == "call" and not words.isdisjoint(("nocapture", PARTLY_CAPTURED)):
            raise Unsupported("an alloca beside a callee that promises not to capture")


def _names(function: Function) -> Iterator[Problem]:
    types: dict[str, Type | None] = {}
    first = function.blocks[0].instructions[0]
    named: list[tuple[str, Type | None, Instruction]] = [(p.name, p.type, first) for p in function.params]
    for block in function.blocks:
        named.append((block.label, None, block.instructions[0]))
        named += [(each.name, each.type, each) for each in block.instructions if each.name]
    for name, type_, place in named:
        if name in types:
            yield place, f"%{name} is defined twice"
        types[name] = type_
    for each in function.instructions():
        for label in each.labels:
            if types.get(label, VOID) is not None:
                yield each, f"there is no block %{label}"
        for operand in each.operands:
            if isinstance(operand, Ref) and types.get(operand.name) != operand.type:
                actual = types.get(operand.name)
                said = (
                    f"has type {format_type(actual)}, not {format_type(operand.type)}" if actual else "is not defined"
                )
                yield each, f"%{operand.name} {said}"


def _types(function: Function) -> Iterator[Problem]:
    if function.result.kind == "pair" or any(p.type.kind == "pair" for p in function.params):
        raise Unsupported("a function that takes or returns a struct")
    for param in function.params:
        if "returned" in param.attributes.words and param.type.total_bits != function.result.total_bits:
            yield function.blocks[0].instructions[0], "a returned argument must have the size of the result"
    if any(attributes.nofpclass and type_.kind != "float" for type_, attributes in _attributed(function)):
        yield function.blocks[0].instructions[0], "nofpclass needs a floating-point type"
    if any(type_.lanes and _is_extended(attributes) for type_, attributes in _attributed(function)):
        yield function.blocks[0].instructions[0], "zeroext and signext need a scalar type"
    for each in function.instructions():
        if problem := _type_problem(each, function.result):
            yield each, problem


def _is_extended(attributes: Attributes) -> bool:
    return "zeroext" in attributes.words or "signext" in attributes.words


def is_well_typed(instruction: Instruction) -> bool:
    """Whether an instruction is valid and within the subset by its own types and flags. Any `ret` is."""
    result = instruction.operands[0].type if instruction.op == "ret" and instruction.operands else VOID
    try:
        return not _type_problem(instruction, result)
    except Unsupported:
        return False


def _type_problem(each: Instruction, returned: Type) -> str:
    types = [operand.type for operand in each.operands]
    if each.op in OPCODES:
        fits = _fits_opcode(each, types)
    elif each.op in intrinsics.INTRINSICS:
        fits = intrinsics.fits(each)
    elif each.op in accesses.MEMORY_OPS:
        fits = accesses.fits(each)
    elif each.op == "ret":
        fits = types == ([] if returned == VOID else [returned])
    else:
        fits = _fits_vector(each, types) or _fits_other(each, types)
    if not fits:
        listed = ", ".join(map(format_type, types)) or "no operands"
        result = f" giving {format_type(each.type)}" if each.type != VOID else ""
        return f"{' '.join((each.op, each.predicate)).strip()} cannot take {listed}{result}"
    fast_math = set(each.flags).intersection(FAST_MATH) if each.flags and each.op not in FROM_INTEGERS else None
    if fast_math and not fast_math.issubset(intrinsics.fast_math_flags(each)):
        return f"this {each.op} cannot have fast-math flags"
    return ""


def _attributed(function: Function) -> Iterator[tuple[Type, Attributes]]:
    yield function.result, function.result_attributes
    yield from ((param.type, param.attributes) for param in function.params)
    for each in function.instructions():
        yield each.type, each.attributes
        if each.operand_attributes:
            yield from zip((operand.type for operand in each.operands), each.operand_attributes, strict=False)


def _fits_opcode(each: Instruction, types: list[Type]) -> bool:
    opcode, result = OPCODES[each.op], each.type
    if len(types) != opcode.arity or len(set(types)) != 1:
        return False
    given = types[0]
    if given.kind != opcode.domain and (each.op, given.kind) != ("icmp", "ptr"):
        return False
    if opcode.form is Shape.CAST:
        return converts(each.op, given, result)
    if opcode.form is Shape.COMPARE:
        known = INTEGER_PREDICATES if each.op == "icmp" else FLOAT_PREDICATES
        return each.predicate in known and result == given.with_bits(1)
    if opcode.form is Shape.REDUCE:
        return bool(given.lanes) and result == given.scalar
    if opcode.form is Shape.PAIR:
        return result == given._replace(kind="pair")
    return result == given and (each.op != "bswap" or given.bits % 16 == 0)


def _fits_vector(each: Instruction, types: list[Type]) -> bool:
    if not types or not types[0].lanes or types[0].kind == "pair":
        return False
    vector, index = types[0], types[-1]
    if each.op == "shufflevector":
        limit = 1 if vector.scalable else 2 * vector.lanes
        shaped = each.type == vector.with_lanes(len(each.indices))
        return shaped and types == [vector, vector] and max(each.indices) < limit
    if index.kind != "int" or index.lanes:
        return False
    if each.op == "insertelement":
        return types[:2] == [each.type, each.type.scalar]
    return each.op == "extractelement" and each.type == vector.scalar


def _fits_other(each: Instruction, types: list[Type]) -> bool:
    result = each.type
    match each.op:
        case "select":
            return types[0] in (I1, result.with_bits(1)) and types[1:] == [result, result]
        case "freeze" | "phi":
            return set(types) == {result}
        case "bitcast":
            if {result.kind, types[0].kind} - {"int", "float"}:
                if result.kind == types[0].kind == "ptr" and result != types[0]:
                    raise Unsupported("a bitcast between a pointer and a vector of one")
                return result == types[0] and result.kind == "ptr"
            return (result.total_bits, result.scalable) == (types[0].total_bits, types[0].scalable)
        case "extractvalue":
            whole = types[0]
            return whole.kind == "pair" and (each.indices, result) in (
                ((0,), whole.with_bits(whole.bits)),
                ((1,), whole.with_bits(1)),
            )
        case "call":
            if any(type_.kind == "pair" or (type_.kind == "ptr" and type_.lanes) for type_ in types):
                raise Unsupported(f"a struct or a vector of pointers passed to @{each.callee}")
            if result.kind in ("ptr", "pair"):
                raise Unsupported(f"a call to @{each.callee}, which returns a pointer or a struct")
            return True
        case "vector.deinterleave":
            whole, factor = types[0], types[0].lanes // result.count
            return whole == result.with_lanes(result.lanes * factor) and 1 < factor <= 8 and each.indices[0] < factor
        case "assume":
            return types == [I1] and result == VOID
        case "br":
            return types in ([], [I1])
        case "switch":
            cases = [x for x in each.operands[1:] if isinstance(x, Const) and x.defined]
            return set(types) == {types[0].with_bits(types[0].bits).scalar} and len(set(cases)) == len(types) - 1
        case "vscale":
            return not types and result.kind == "int" and not result.lanes
    return each.op == "unreachable"


def _dominance(function: Function) -> Iterator[Problem]:
    if _is_straight_and_in_order(function):
        return
    before, dominators = predecessors(function), Dominators(function)
    entry = function.blocks[0]
    if before[entry.label]:
        yield entry.instructions[0], "the entry block cannot be branched to"
    places = {
        each.name: (block.label, position)
        for block in function.blocks
        for position, each in enumerate(block.instructions)
    }
    for block in function.blocks:
        for position, each in enumerate(block.instructions):
            uses = [(operand, block.label, position) for operand in each.operands]
            if each.op == "phi":
                if position and block.instructions[position - 1].op != "phi":
                    yield each, "a phi must stand at the top of its block"
                incoming = set(zip(each.labels, each.operands, strict=True))
                if sorted(each.labels) != sorted(before[block.label]) or len(incoming) != len(set(each.labels)):
                    yield each, "a phi needs one value for each predecessor"
                uses = [(operand, label, maxsize) for label, operand in incoming]
            for operand, label, at in uses:
                if isinstance(operand, Ref) and operand.name in places and dominators.is_reachable(label):
                    home, defined_at = places[operand.name]
                    if not dominators.dominates(home, label) or (home == label and defined_at >= at):
                        yield each, f"%{operand.name} is used where it may not be defined yet"


def _is_straight_and_in_order(function: Function) -> bool:
    """Most functions are one block, and need no dominator tree."""
    block, *others = function.blocks
    if others:
        return False
    defined = {param.name for param in function.params}
    for each in block.instructions:
        if each.labels or any(isinstance(operand, Ref) and operand.name not in defined for operand in each.operands):
            return False
        defined.add(each.name)
    return True


def has_narrow_index(function: Function) -> bool:
    """Whether a lane index has under 8 bits. That is valid, but before LLVM 15 it was unclear if it is signed."""
    indices = (each.operands[-1] for each in function.instructions() if each.op in ("extractelement", "insertelement"))
    return any(index.type.bits < 8 for index in indices)
