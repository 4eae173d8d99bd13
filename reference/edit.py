"""Small rewrites of a function, shared by the folds, the generators and the reducer."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from reference.flow import graph_of, reachable
from reference.ir import (
    PLAIN,
    VOID,
    Attributes,
    Block,
    Const,
    Function,
    Instruction,
    Operand,
    Ref,
    Type,
    filled,
    signed,
    splat,
)
from reference.opcodes import EFFECTS, OPCODES, Form

_LANEWISE = frozenset(
    {
        *(op for op, opcode in OPCODES.items() if opcode.form is not Form.REDUCE),
        "select",
        "freeze",
        "extractvalue",
        "ret",
    }
)


def definitions(function: Function) -> dict[str, Instruction]:
    return {each.name: each for each in function.instructions() if each.name}


def use_counts(function: Function) -> Counter[str]:
    return Counter(
        operand.name
        for instruction in function.instructions()
        for operand in instruction.operands
        if isinstance(operand, Ref)
    )


def fresh_name(function: Function, stem: str, also_taken: Iterable[str] = ()) -> str:
    taken = {param.name for param in function.params} | {block.label for block in function.blocks}
    taken.update(definitions(function), also_taken)
    name, serial = stem, 0
    while name in taken:
        serial += 1
        name = f"{stem}{serial}"
    return name


def expand(function: Function, rewrite: Callable[[Instruction], Iterable[Instruction]]) -> Function:
    """Each instruction replaced by any number of them."""
    blocks = tuple(
        Block(block.label, tuple(new for old in block.instructions for new in rewrite(old)))
        for block in function.blocks
    )
    return function._replace(blocks=blocks)


def replace(function: Function, old: Instruction, *new: Instruction) -> Function:
    return expand(function, lambda each: new if each is old else (each,))


def with_operand(instruction: Instruction, position: int, operand: Operand) -> Instruction:
    operands = instruction.operands
    return instruction._replace(operands=(*operands[:position], operand, *operands[position + 1 :]))


def swapped(instruction: Instruction) -> Instruction:
    """With its first two operands exchanged."""
    first, second, *rest = instruction.operands
    return instruction._replace(operands=(second, first, *rest), operand_attributes=())


def without_flag(instruction: Instruction, flag: str) -> Instruction:
    return instruction._replace(flags=tuple(each for each in instruction.flags if each != flag))


def map_operands(function: Function, rewrite: Callable[[Operand], Operand]) -> Function:
    return expand(function, lambda old: (old._replace(operands=tuple(map(rewrite, old.operands))),))


def substitute(function: Function, values: Mapping[str, Operand]) -> Function:
    return map_operands(function, lambda x: values.get(x.name, x) if isinstance(x, Ref) else x)


def replace_lanes(function: Function, old: int, new: int) -> Function:
    """With one lane value, such as `UNDEF`, replaced in every constant."""

    def rewrite(operand: Operand) -> Operand:
        if isinstance(operand, Const) and old in operand.lanes:
            return Const(operand.type, tuple(new if x == old else x for x in operand.lanes))
        return operand

    return map_operands(function, rewrite)


def remove_dead_code(function: Function) -> Function:
    known = definitions(function)
    live: set[str] = set()
    stack = [each for each in function.instructions() if each.op in EFFECTS]
    while stack:
        for operand in stack.pop().operands:
            if isinstance(operand, Ref) and operand.name in known and operand.name not in live:
                live.add(operand.name)
                stack.append(known[operand.name])
    if len(live) == len(known):
        return function
    return expand(function, lambda each: (each,) if each.name in live or not each.name else ())


def remove_unused_params(function: Function) -> Function:
    uses = use_counts(function)
    return function._replace(params=tuple(param for param in function.params if uses[param.name]))


def remove_dead_blocks(function: Function) -> Function:
    """Without unreachable blocks, and without phi entries for edges that are gone."""
    graph = graph_of(function)
    alive = reachable(graph, [function.blocks[0].label])

    def prune(instruction: Instruction, label: str) -> Instruction:
        if instruction.op != "phi":
            return instruction
        incoming = dict(zip(instruction.labels, instruction.operands, strict=True))
        labels = tuple(p for p in incoming if p in alive for after in graph[p] if after == label)
        return instruction._replace(labels=labels, operands=tuple(incoming[p] for p in labels))

    blocks = tuple(
        Block(block.label, tuple(prune(each, block.label) for each in block.instructions))
        for block in function.blocks
        if block.label in alive
    )
    return function._replace(blocks=blocks)


def retype(
    function: Function,
    new_type: Callable[[Type], Type],
    new_constant: Callable[[Const, Type], Const],
    new_mask: Callable[[Instruction, Type], Sequence[int]] | None = None,
) -> Function:
    """The function over other types. Whether it is still well typed is the caller's concern."""

    def operand(old: Operand) -> Operand:
        type_ = new_type(old.type)
        if type_ == old.type:
            return old
        return Ref(type_, old.name) if isinstance(old, Ref) else new_constant(old, type_)

    def instruction(old: Instruction) -> tuple[Instruction]:
        type_ = new_type(old.type)
        new = old._replace(
            type=type_,
            operands=tuple(map(operand, old.operands)),
            element=old.element if old.element.kind == "bytes" else new_type(old.element),
        )
        if old.op == "shufflevector" and new_mask:
            new = new._replace(indices=tuple(new_mask(old, type_)))
        return (new,)

    return expand(function, instruction)._replace(
        params=tuple(param._replace(type=new_type(param.type)) for param in function.params),
        result=new_type(function.result),
    )


def at_vscale(function: Function, vscale: int) -> Function:
    """The function over fixed vectors that means the same at this `vscale`."""

    def fix(type_: Type) -> Type:
        return Type(type_.kind, type_.bits, type_.lanes * vscale) if type_.scalable else type_

    def read_vscale(old: Instruction) -> tuple[Instruction]:
        if old.op != "vscale":
            return (old,)
        return (old._replace(op="freeze", operands=(splat(old.type, vscale),)),)

    fixed = retype(
        function,
        fix,
        lambda constant, type_: filled(type_, constant.lanes[0]),
        lambda shuffle, type_: shuffle.indices * (type_.lanes // len(shuffle.indices)),
    )
    return expand(fixed, read_vscale)


def one_lane(function: Function) -> Function | None:
    """The scalar function that each lane computes, where all lanes do the same and none sees another."""
    counts = {type_.lanes for type_ in function.types() if type_ != VOID}
    apart = all(each.op in _LANEWISE for each in function.instructions())
    if len(counts) != 1 or counts == {0} or not apart or any(each.splat is None for each in function.constants()):
        return None
    return retype(function, lambda type_: type_.with_lanes(0), lambda old, type_: filled(type_, old.lanes[0]))


def without_cpu(function: Function) -> Function:
    return function._replace(attributes=tuple(word for word in function.attributes if not word.startswith('"target-')))


def name_callees_by_type(function: Function) -> Function:
    """So that functions from anywhere can share a module without their declarations clashing."""

    def rename(old: Instruction) -> tuple[Instruction]:
        if old.op != "call":
            return (old,)
        types = (mangled(operand.type) for operand in old.operands)
        return (old._replace(callee=".".join(("use", *types)), attributes=PLAIN),)

    return expand(function, rename)


def mangled(type_: Type) -> str:
    """A type as it stands in an intrinsic's name."""
    lane = f"{'f' if type_.kind == 'float' else 'i'}{type_.bits}"
    return f"{'nx' * type_.scalable}v{type_.lanes}{lane}" if type_.lanes else lane


def tidy_names(function: Function) -> Function:
    """Named `f`, with arguments `a0`, `a1`, ... and values `v0`, `v1`, ..."""
    names = {param.name: f"a{index}" for index, param in enumerate(function.params)}
    names.update((name, f"v{index}") for index, name in enumerate(definitions(function)))
    labels = {block.label: f"b{index}" for index, block in enumerate(function.blocks)}
    labels[function.blocks[0].label] = "entry"

    def rename(old: Instruction) -> Instruction:
        return old._replace(
            name=names.get(old.name, ""),
            operands=tuple(Ref(x.type, names[x.name]) if isinstance(x, Ref) else x for x in old.operands),
            labels=tuple(labels[label] for label in old.labels),
        )

    return function._replace(
        name="f",
        params=tuple(param._replace(name=names[param.name]) for param in function.params),
        blocks=tuple(Block(labels[b.label], tuple(map(rename, b.instructions))) for b in function.blocks),
    )


def rescaled(lane: int, old: int, new: int) -> int:
    """The number that plays the same part at another width: the sign bit stays the sign bit."""
    if lane < 0 or old == new:
        return lane
    old_sign, new_sign = 1 << (old - 1), 1 << (new - 1)
    parts = {old // 2: new // 2, old - 1: new - 1, old: new, old + 1: new + 1}
    parts |= {old_sign + step: new_sign + step for step in (-1, 0, 1)} | {0: 0, 1: 1, 2 * old_sign - 1: -1}
    return parts.get(lane, signed(lane, old)) % (2 * new_sign)


def without_ranges(function: Function) -> Function:
    def bare(attributes: Attributes) -> Attributes:
        return attributes._replace(range=None, range_metadata=())

    def rewrite(old: Instruction) -> tuple[Instruction]:
        return (
            old._replace(attributes=bare(old.attributes), operand_attributes=tuple(map(bare, old.operand_attributes))),
        )

    return expand(function, rewrite)._replace(
        params=tuple(param._replace(attributes=bare(param.attributes)) for param in function.params),
        result_attributes=bare(function.result_attributes),
    )


def refitted(constant: Const, type_: Type, start: int = 0) -> Const:
    """As much of a constant as another type holds. A shorter vector keeps lane `start`."""
    lanes, count = constant.lanes, 1 if type_.scalable else type_.count
    first = start // count * count if count < len(lanes) else 0
    kept = (lanes[(first + lane) % len(lanes)] for lane in range(count))
    return Const(type_, tuple(rescaled(lane, constant.type.bits, type_.bits) for lane in kept))


def live_operands(instruction: Instruction) -> tuple[Operand, ...]:
    """Without the half of a shuffle that its mask does not read."""
    operands = instruction.operands
    if instruction.op == "shufflevector" and max(instruction.indices) < operands[0].type.lanes:
        return operands[:1]
    return operands
