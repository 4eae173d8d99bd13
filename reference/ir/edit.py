"""Small rewrites of a function, shared by the folds, the generators and the reducer."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from zlib import crc32

from reference.ir.addresses import variables_of
from reference.ir.control_flow import graph_of, reachable
from reference.ir.function import ALIAS_METADATA, LOOP_HINTS, PARTLY_CAPTURED, PLAIN, Block, Function, Instruction
from reference.ir.opcodes import EFFECTS, OPCODES
from reference.ir.types import Type
from reference.ir.values import Const, Operand, Ref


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
    """Replaces each instruction with those that `rewrite` gives for it, which may be none."""
    blocks = [Block(label, tuple([new for old in body for new in rewrite(old)])) for label, body in function.blocks]
    return Function(function.name, function.params, function.result, tuple(blocks), *function[4:])


def replace(function: Function, old: Instruction, *new: Instruction) -> Function:
    return expand(function, lambda each: new if each is old else (each,))


def with_op(instruction: Instruction, op: str, flags: tuple[str, ...]) -> Instruction:
    """With another opcode. Only a call can have attributes, so it keeps them only if it is an intrinsic still."""
    changed = instruction._replace(op=op, flags=flags)
    return changed if OPCODES[op].intrinsic else changed._replace(attributes=PLAIN, operand_attributes=())


def with_operand(instruction: Instruction, position: int, operand: Operand) -> Instruction:
    operands = instruction.operands
    return instruction._replace(operands=(*operands[:position], operand, *operands[position + 1 :]))


def swapped(instruction: Instruction) -> Instruction:
    """Exchanges the first two operands."""
    first, second, *rest = instruction.operands
    return instruction._replace(operands=(second, first, *rest), operand_attributes=())


def without_flag(instruction: Instruction, flag: str) -> Instruction:
    return instruction._replace(flags=tuple(each for each in instruction.flags if each != flag))


def map_operands(function: Function, rewrite: Callable[[Operand], Operand]) -> Function:
    return expand(function, lambda old: (old._replace(operands=tuple(map(rewrite, old.operands))),))


def substitute(function: Function, values: Mapping[str, Operand]) -> Function:
    return map_operands(function, lambda x: values.get(x.name, x) if isinstance(x, Ref) else x)


def replace_lanes(function: Function, old: int, new: int) -> Function:
    """Replaces one lane value, such as `UNDEF`, in every constant."""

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
    """Removes unreachable blocks, and the phi entries for edges that are gone."""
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


def without_cpu(function: Function) -> Function:
    if not function.attributes:
        return function
    return function._replace(attributes=tuple(word for word in function.attributes if not word.startswith('"target-')))


def without_unchecked(function: Function) -> Function:
    """The function without our notes of the promises that are not printed, which is the function that LLVM gets."""
    params = tuple(
        param._replace(attributes=param.attributes._replace(words=_without(param.attributes.words, PARTLY_CAPTURED)))
        for param in function.params
    )
    return function._replace(params=params, attributes=_without(function.attributes, ALIAS_METADATA, LOOP_HINTS))


def _without(words: tuple[str, ...], *unwanted: str) -> tuple[str, ...]:
    return tuple(word for word in words if word not in unwanted)


def name_callees_by_type(function: Function) -> Function:
    """Names each callee after its types, so that any functions can share a module without a clash."""

    def rename(old: Instruction) -> tuple[Instruction]:
        if old.op != "call":
            return (old,)
        types = [mangled(operand.type) for operand in old.operands]
        if old.name:
            types += ["to", mangled(old.type)]
        if old.convention:
            types.append(old.convention)
        return (old._replace(callee=".".join(("use", *types)), attributes=PLAIN),)

    return expand(function, rename)


def name_globals_by_definition(function: Function) -> Function:
    """Lets any functions share a module, and any such modules a program."""
    places = {each.name: place for place, each in enumerate(variables_of(function))}

    def rename(old: Instruction) -> tuple[Instruction]:
        if not old.variable:
            return (old,)
        shared = old.variable._replace(name="", mergeable=True)
        name = f"g{places[old.variable.name]:02}.{crc32(repr(shared).encode()):08x}"
        return (old._replace(variable=shared._replace(name=name)),)

    return expand(function, rename) if places else function


def mangled(type_: Type) -> str:
    """A type as it stands in an intrinsic's name."""
    lane = "bf16" if type_.bfloat else f"{'f' if type_.kind == 'float' else 'i'}{type_.bits}"
    if type_.kind == "ptr":
        lane = "p0"
    if not type_.lanes:
        return lane
    prefix = "nxv" if type_.scalable else "v"
    return f"{prefix}{type_.lanes}{lane}"


def tidy_names(function: Function) -> Function:
    """Names the function `f`, its arguments `a0`, `a1` and so on, and its values `v0`, `v1` and so on."""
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


def live_operands(instruction: Instruction) -> tuple[Operand, ...]:
    """The operands, leaving out a shuffle's second one if its mask does not read it."""
    operands = instruction.operands
    if instruction.op == "shufflevector" and max(instruction.indices) < operands[0].type.lanes:
        return operands[:1]
    return operands
