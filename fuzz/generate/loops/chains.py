"""Straight-line code for SLP and the load and store vectorizer: bundles of like lanes, and the seeds that use them."""

from collections.abc import Callable

from fuzz.generate.choices import Choices
from fuzz.generate.loops.bundles import Bundles, Source, draw_order
from fuzz.generate.loops.kernel import Kernel
from fuzz.generate.loops.loop import Loop
from fuzz.generate.loops.reductions import combined, draw_operation
from reference.ir.function import Function
from reference.ir.types import I1, I32, Type
from reference.ir.values import Operand, splat
from reference.syntax.dialect import Dialect

_COUNTS = (2, 2, 2, 3, 4, 4, 4, 4, 4, 4, 5, 6, 7, 8, 8, 8, 12, 16)
# A bundle's depth times its lanes stays near this, since a large case is slow to judge and to reduce.
_NODES = 12


def build(choices: Choices, dialect: Dialect) -> Function:
    kernel = Kernel(choices, dialect)
    bundles = Bundles(kernel, choices.one_of(2, 2, 4) if choices.chance(0.1) else 0)
    usual_count = choices.pick(_COUNTS[:10] if bundles.inner else _COUNTS)
    results: list[Operand] = []
    stages = choices.one_of(1, 1, 2, 2, 2, 3) if usual_count <= 8 else 1
    for stage in range(stages):
        bundles.count = usual_count if choices.chance(0.75) else choices.pick(_COUNTS[:14])
        type_ = I1 if choices.chance(0.15) else choices.pick(kernel.types)
        source = choices.one_of(_straight, _straight, _straight, _straight, _merged, _carried)(bundles, type_)
        is_last = stage == stages - 1
        for _ in range(choices.one_of(1, 1, 1, 2) if is_last else choices.below(2)):
            results += _seed_for(bundles, type_)(bundles, source)
        lanes = [source(lane) for lane in range(bundles.count)]
        if type_ != I1:
            bundles.earlier.append(lanes)
    if kernel.values and choices.chance(0.35):  # A scalar that is used outside its tree has to be extracted.
        results += choices.some(kernel.values, choices.one_of(1, 1, 2, 3))
    return kernel.finish(results)


def _straight(bundles: Bundles, type_: Type) -> Source:
    return bundles.draw(type_, bundles.choices.between(0, min(_NODES // bundles.count, 2)) + bundles.choices.below(2))


def _all_lanes(bundles: Bundles, type_: Type) -> list[Operand]:
    source = bundles.draw(type_, bundles.choices.below(2))
    return [source(lane) for lane in range(bundles.count)]


def _merged(bundles: Bundles, type_: Type) -> Source:
    """Phis where the arms of a branch or a switch join."""
    kernel, choices = bundles.kernel, bundles.choices
    arms, join = [kernel.name() for _ in range(choices.one_of(1, 1, 2))], kernel.name()
    incoming: list[tuple[list[Operand], str]] = []
    if choices.chance(0.15):  # A phi then has one predecessor twice.
        incoming += [(_all_lanes(bundles, type_), kernel.label)] * 2
        kernel.switch(kernel.argument(I32), arms[0], {0: join, 1: join, 2: arms[-1]})
    elif len(arms) == 1:
        incoming.append((_all_lanes(bundles, type_), kernel.branch(arms[0], join, on=kernel.argument(I1))))
    else:
        kernel.branch(*arms, on=kernel.argument(I1))
    for label in arms:
        kernel.start(label)
        with kernel.scope():
            incoming.append((_all_lanes(bundles, type_), kernel.branch(join)))
    kernel.start(join)
    order = choices.shuffled(range(bundles.count)) if choices.chance(0.3) else range(bundles.count)
    phis = {lane: kernel.phi([(values[lane], label) for values, label in incoming]) for lane in order}
    return phis.__getitem__


def _carried(bundles: Bundles, type_: Type) -> Source:
    """A short loop with an accumulator for each lane."""
    kernel, choices = bundles.kernel, bundles.choices
    shape = type_.with_lanes(bundles.inner)
    starts = _all_lanes(bundles, type_) if choices.chance(0.4) else [kernel.constant(shape)] * bundles.count
    loop = Loop(kernel, choices.one_of(2, 3))
    phis = [loop.carried(start) for start in starts]
    bundles.offset = kernel.op("mul", loop.index, bundles.count, flags=("nsw",))
    bundles.earlier.append(list(phis))
    op = draw_operation(kernel, type_) if choices.chance(0.6) else ""
    for phi, value in zip(phis, _all_lanes(bundles, type_), strict=True):
        following = combined(kernel, op, phi, value) if op else value
        loop.carry(phi, following)
        loop.live_outs.append(following if choices.chance(0.9) else phi)
    bundles.earlier.pop()
    bundles.offset = None
    return loop.close().__getitem__


_Seed = Callable[[Bundles, Source], list[Operand]]


def _seed_for(bundles: Bundles, type_: Type) -> _Seed:
    seeds: list[_Seed] = [_reduced, _reduced]
    if not bundles.inner:
        seeds.append(_inserted)
    if type_ != I1:
        seeds += [_stored] * 4
    return bundles.choices.pick(seeds)


def _stored(bundles: Bundles, source: Source) -> list[Operand]:
    """Where each lane is computed just before its store, a later load may read what an earlier store wrote."""
    kernel, choices, lanes = bundles.kernel, bundles.choices, range(bundles.count)
    if choices.chance(0.7):
        for lane in lanes:
            source(lane)
    type_ = source(0).type
    base, first = bundles.base(type_, reuse=0.3), choices.one_of(0, 0, 0, 1, bundles.count)
    order = draw_order(choices, bundles.count, bundles.disorder / 2)
    for lane in choices.shuffled(lanes) if choices.chance(0.2) else lanes:
        kernel.store(source(lane), kernel.address(base, type_, first + order[lane]))
    return []


def _reduced(bundles: Bundles, source: Source) -> list[Operand]:
    kernel, choices = bundles.kernel, bundles.choices
    values = [source(lane) for lane in range(bundles.count)]
    type_ = values[0].type
    op, by_select = draw_operation(kernel, type_), choices.chance(0.3)
    if op in ("sub", "fsub", "fmuladd"):
        op = "fadd" if type_.kind == "float" else "add"
    if type_.bits == 1:
        op = choices.one_of("and", "or", "and", "or", "xor", "add")
    if type_.kind == "int" and type_.bits < 32 and choices.chance(0.25):
        signed = choices.chance(0.4)
        type_ = type_.with_bits(32)
        values = [kernel.convert(value, type_, signed=signed) for value in values]
    if choices.chance(0.25):
        values += choices.one_of(values, list(choices.some(values, choices.between(1, 4))))
    if choices.chance(0.3):
        values += [kernel.invariant(type_) for _ in range(choices.between(1, 3))]
    if choices.chance(0.3):
        values += choices.pick([each for each in bundles.earlier if each[0].type == type_] or [[]])
    if choices.chance(0.3):
        values = choices.shuffled(values)
    is_balanced, logical_rate = choices.chance(0.3), choices.one_of(0.0, 0.7, 1.0)
    while len(values) > 1:
        left, right, *values = values
        if type_.bits == 1 and op in ("and", "or") and choices.chance(logical_rate):
            arms = (right, splat(type_, 0)) if op == "and" else (splat(type_, 1), right)
            total = kernel.select(left, *arms)
        else:
            total = combined(kernel, op, left, right, by_select=by_select)
        values.insert(len(values) if is_balanced else 0, total)
    if type_.kind == "int" and type_.bits > 8 and choices.chance(0.15):
        return [kernel.convert(values[0], type_.with_bits(type_.bits // 2))]
    return values


def _inserted(bundles: Bundles, source: Source) -> list[Operand]:
    kernel, choices = bundles.kernel, bundles.choices
    length = bundles.count * (2 if bundles.count <= 8 and choices.chance(0.2) else 1)
    type_ = source(0).type.with_lanes(length)
    vector: Operand = kernel.placeholder(type_) if choices.chance(0.6) else kernel.invariant(type_)
    first = choices.below(length - bundles.count + 1)
    for lane, place in enumerate(draw_order(choices, bundles.count, bundles.disorder / 2)):
        vector = kernel.add("insertelement", type_, vector, source(lane), splat(I32, (first + place) % length))
    return [vector]
