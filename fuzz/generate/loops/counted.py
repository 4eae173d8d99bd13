"""Counted loops as the loop vectorizer meets them: a few statements in the frame of one loop, or of two."""

from collections.abc import Callable

from fuzz.generate.choices import Choices
from fuzz.generate.loops.body import KEYS, Body
from fuzz.generate.loops.kernel import I16, Kernel
from fuzz.generate.loops.loop import TRIP_COUNTS, Loop
from fuzz.generate.loops.reductions import REDUCTIONS, of_vectors
from fuzz.generate.loops.trees import Tree, Writer
from reference.ir.function import Function
from reference.ir.types import I8, I32, VOID, Type
from reference.ir.values import Operand, Ref
from reference.syntax.dialect import Dialect

_Statement = Callable[[Body], None]
_MOST_NESTED_BRANCHES = 2


def build(choices: Choices, dialect: Dialect) -> Function:
    kernel = Kernel(choices, dialect)
    if choices.chance(0.08):
        kernel.attributes = choices.one_of(("optsize",), ("optsize",), ("minsize", "optsize"))
    match choices.below(22):
        case 0 | 1:
            results = _search(kernel)
        case 2:
            results = _nest(kernel)
        case 3:
            results = [*_filled(Body(kernel, Loop(kernel)), 1), *_filled(Body(kernel, Loop(kernel)), 1)]
        case 4:
            kernel.promised_elements = choices.pick(TRIP_COUNTS)
            results = _filled(Body(kernel, Loop(kernel, kernel.promised_elements)), choices.one_of(1, 2))
        case 5 | 6:
            body = Body(kernel, Loop(kernel))
            of_vectors(body)
            results = _filled(body, choices.one_of(0, 0, 0, 1))
        case _:
            results = _filled(Body(kernel, Loop(kernel)), choices.one_of(1, 1, 1, 2, 2, 3))
    return kernel.finish(results)


def _filled(body: Body, statements: int) -> list[Operand]:
    if body.choices.chance(0.08):
        _counted_exit(body)
    for _ in range(statements):
        body.choices.pick(REDUCTIONS if body.choices.chance(0.4) else _STATEMENTS)(body)
    return body.close()


def _search(kernel: Kernel) -> list[Operand]:
    """A loop that leaves on what it reads is vectorized only if all of its memory is known to be there."""
    choices, trips = kernel.choices, kernel.choices.pick(TRIP_COUNTS)
    kernel.promised_elements = max(trips + choices.one_of(0, 0, 0, 0, 8, -1), 1)
    kernel.attributes += ("nofree", "nosync")
    loop = Loop(kernel, trips)
    body = Body(kernel, loop)
    if choices.chance(0.15):
        _store(body)
    for _ in range(choices.one_of(*[1] * 9, 2)):
        loop.leave_if(body.written(body.trees.condition(choices.one_of(0, 0, 1))))
    loop.live_outs += choices.some([loop.counter, loop.counter, *body.earlier_values()], choices.one_of(1, 1, 2))
    if choices.chance(0.2):
        _live_out(body)
    return body.close()


def _nest(kernel: Kernel) -> list[Operand]:
    outer = Loop(kernel, kernel.choices.one_of(2, 3))
    row = kernel.op("mul", outer.index, kernel.choices.one_of(1, 4, 17, 32), flags=("nsw",))
    outer.live_outs += _filled(Body(kernel, Loop(kernel), row), 1)
    return outer.close()


def _counted_exit(body: Body) -> None:
    kernel, counter = body.kernel, body.loop.counter
    body.loop.leave_if(kernel.compare(body.choices.one_of("eq", "uge", "sgt"), counter, kernel.argument(counter.type)))


def _store(body: Body) -> None:
    type_ = body.type()
    value = body.kernel.invariant(type_) if body.choices.chance(0.1) else body.value(type_)
    body.kernel.store(value, body.address(type_))


def _modify(body: Body, pointer: Ref, change: Operand) -> tuple[Ref, Ref]:
    """Reads, changes and writes one element. It gives the old value and the new."""
    kernel, op = body.kernel, body.choices.one_of("add", "add", "sub", "mul")
    op = f"f{op}" if change.type.kind == "float" else op
    old = kernel.load(change.type, pointer)
    new = kernel.op(op, old, change, flags=kernel.flags_for(op))
    kernel.store(new, pointer)
    return old, new


def _update(body: Body) -> None:
    type_ = body.type()
    _modify(body, body.address(type_), body.kernel.invariant(type_) if body.choices.chance(0.3) else body.value(type_))


def _histogram(body: Body) -> None:
    """An update through a loaded index, which may repeat. Some loops also keep each count, beside the keys or apart."""
    kernel, choices, type_ = body.kernel, body.choices, body.type()
    kernel.noalias_rate = 1.0
    table, key = kernel.array(type_, reuse=0), choices.pick(KEYS)
    kernel.noalias_rate = choices.one_of(0.0, 1.0, 1.0)
    keys = kernel.array(key, reuse=0)
    slot = kernel.address(table, type_, body.loaded_index(keys, key))
    counts = _modify(body, slot, kernel.invariant(type_) if choices.chance(0.7) else body.loaded(type_))
    if choices.chance(0.5):
        is_beside = not kernel.promised_elements and choices.chance(0.6)
        out = body.part_of(keys, type_) if is_beside else kernel.array(type_, reuse=0)
        kernel.store(choices.pick(counts), kernel.address(out, type_, body.scaled(1)))


def _pixels(body: Body) -> None:
    type_ = body.choices.one_of(I8, I8, I16)
    body.kernel.store(body.written(body.trees.promoted(type_, 2)), body.address(type_))


def _in_both_arms(body: Body) -> None:
    """Each arm loads or stores at one address, so that the two accesses may become one without a mask."""
    kernel, choices, type_ = body.kernel, body.choices, body.type()
    read, written = body.address(type_), body.address(type_)
    arms, join = (kernel.name(), kernel.name()), kernel.name()
    kernel.branch(*arms, on=body.condition())
    for label in arms:
        kernel.start(label)
        with kernel.scope():
            value = kernel.load(type_, read) if choices.chance(0.8) else body.value(type_)
            kernel.store(kernel.op("fsub" if type_.kind == "float" else "xor", value, kernel.invariant(type_)), written)
            if choices.chance(0.15):
                _store(body)
        kernel.branch(join)
    kernel.start(join)


def _dependence(body: Body) -> None:
    """A store at a fixed distance from a load of the same array, which bounds the width that is safe."""
    kernel, choices, type_ = body.kernel, body.choices, body.type()
    base, index = kernel.array(type_), body.scaled(choices.one_of(1, 1, 1, 2, 3))
    far = kernel.op("add", index, choices.one_of(1, 2, 3, 4, 4, 5, 6, 8, 8, 16, 17, 32), flags=("nsw",))
    read, written = choices.shuffled([index, far])
    if choices.chance(0.25):
        kernel.store(body.value(type_), kernel.address(base, type_, choices.one_of(read, written)))
    # A load of another size than the store overlaps it in part.
    loaded_type = choices.one_of(I8, type_.with_bits(max(type_.bits // 2, 8))) if choices.chance(0.15) else type_
    loaded = kernel.convert(kernel.load(loaded_type, kernel.address(base, type_, read)), type_)
    value = kernel.op("fadd" if type_.kind == "float" else "add", loaded, kernel.invariant(type_))
    kernel.store(value, kernel.address(base, type_, written))


def _group(body: Body) -> None:
    """The fields of an array of structs, perhaps with gaps."""
    kernel, choices, type_ = body.kernel, body.choices, body.type()
    factor = choices.one_of(2, 2, 2, 2, 3, 3, 4, 4, 5, 8)
    first = body.scaled(factor)
    gap_rate = choices.one_of(0.0, 0.0, 0.3)
    members = [each for each in range(factor) if not choices.chance(gap_rate)] or [0]
    body.trees.forget()
    tree = body.trees.draw(type_, choices.one_of(0, 1, 1, 2))
    noise, shift = choices.one_of(0.0, 0.0, 0.1), choices.one_of(0, 0, 0, 1)
    arrays: dict[Tree, Ref] = {}

    def field(base: Ref, element: Type, member: int) -> Ref:
        return kernel.address(kernel.address(base, element, first), element, member)

    def value_of(member: int) -> Operand:
        def read(leaf: Tree) -> Operand:
            if leaf not in arrays:
                arrays[leaf] = kernel.array(leaf.type)
            return kernel.load(leaf.type, field(arrays[leaf], leaf.type, (member + shift) % factor))

        return Writer(kernel, read, noise).write(tree)

    if choices.chance(0.25):
        total = value_of(members[0])
        for member in members[1:]:
            total = kernel.op("fadd" if type_.kind == "float" else "add", total, value_of(member))
        kernel.store(total, body.address(type_))
        return
    out = kernel.array(type_)
    values = {member: value_of(member) for member in members} if choices.chance(0.5) else {}
    for member in choices.shuffled(members) if choices.chance(0.3) else members:
        kernel.store(values.get(member) or value_of(member), field(out, type_, member))


def _branch(body: Body, depth: int = 1) -> Operand:
    """A triangle, a diamond or a switch. It gives the phi where the arms join."""
    kernel, choices, type_ = body.kernel, body.choices, body.type()
    arms, join = [kernel.name() for _ in range(choices.one_of(1, 1, 2, 2, 3))], kernel.name()
    incoming: list[tuple[Operand, str]] = []
    if len(arms) == 1:
        incoming.append((kernel.invariant(type_), kernel.branch(arms[0], join, on=body.condition())))
    elif len(arms) == 2:
        kernel.branch(*arms, on=body.condition())
    else:
        selector = kernel.op("and", body.value(choices.one_of(I8, I32)), 7)
        cases = {0: arms[1], 1: arms[2]} | {number: choices.pick((*arms, join)) for number in (3, 7)}
        kernel.switch(selector, arms[0], cases)
        incoming += [(kernel.invariant(type_), kernel.label)] * list(cases.values()).count(join)
    for label in arms:
        kernel.start(label)
        with kernel.scope():
            if depth < _MOST_NESTED_BRANCHES and choices.chance(0.15):
                value = kernel.convert(_branch(body, depth + 1), type_)
            else:
                value = _guarded(body, type_)
        incoming.append((value, kernel.branch(join)))
    kernel.start(join)
    return kernel.phi(incoming)


def _guarded(body: Body, type_: Type) -> Operand:
    """What an arm does: something that must not happen in the lanes that do not take it."""
    kernel, choices = body.kernel, body.choices
    if choices.chance(0.55):
        choices.one_of(_store, _store, _store, _store, _update, _group)(body)
        return kernel.invariant(type_)
    if type_.kind == "int" and choices.chance(0.3):
        divisor = body.value(type_) if choices.chance(0.6) else kernel.argument(type_)
        return kernel.op(choices.one_of("udiv", "sdiv", "urem", "srem"), body.value(type_), divisor)
    return body.value(type_)


def _conditional(body: Body) -> None:
    merged = _branch(body)
    if body.choices.chance(0.15):
        body.loop.live_outs.append(merged)
    else:
        body.kernel.store(merged, body.address(merged.type))


def _conditional_store(body: Body) -> None:
    kernel = body.kernel
    taken, join = kernel.name(), kernel.name()
    kernel.branch(taken, join, on=body.condition())
    kernel.start(taken)
    with kernel.scope():
        body.choices.one_of(_store, _store, _store, _update, _group, _assumption, _last_store)(body)
    kernel.branch(join)
    kernel.start(join)


def _assumption(body: Body) -> None:
    kernel, type_ = body.kernel, body.type()
    value = body.loaded(type_)
    holds = kernel.compare("une" if type_.kind == "float" else "ne", value, 77)
    kernel.add("assume", VOID, holds)
    kernel.store(value, body.address(type_))


def _last_store(body: Body) -> None:
    """Of the stores to one address only the last one counts."""
    type_ = body.type()
    body.kernel.store(body.value(type_), body.address(type_, "invariant"))


def _live_out(body: Body) -> None:
    body.loop.live_outs.append(body.value(body.type()))


_STATEMENTS: tuple[_Statement, ...] = (
    *[_store] * 6,
    *(_conditional, _conditional_store, _group) * 3,
    *(_update, _dependence, _live_out, _histogram) * 2,
    *(_pixels, _pixels, _in_both_arms, _assumption, _last_store),
)
