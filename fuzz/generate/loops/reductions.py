"""The reductions that the loop vectorizer knows, and near forms that it must leave alone."""

from collections.abc import Callable

from fuzz.generate.loops.body import Body
from fuzz.generate.loops.kernel import I16, Kernel
from reference.ir.types import I1, I8, I32, I64, Type
from reference.ir.values import Operand, Ref, splat
from reference.syntax.dialect import has_opcode

_INTEGER_OPS = ("add", "add", "add", "add", "sub", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax")
_FLOAT_OPS = (
    *("fadd", "fadd", "fadd", "fsub", "fmul", "fmuladd", "fmin", "fmax"),
    *("minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"),
)
_PICKS_FIRST = {
    "smin": ("slt", "sle"),
    "smax": ("sgt", "sge"),
    "umin": ("ult", "ule"),
    "umax": ("ugt", "uge"),
    "fmin": ("olt", "ole", "ult"),
    "fmax": ("ogt", "oge", "ugt"),
}


def draw_operation(kernel: Kernel, type_: Type) -> str:
    ops = _FLOAT_OPS if type_.kind == "float" else _INTEGER_OPS
    op = kernel.choices.pick([op for op in ops if op in _PICKS_FIRST or has_opcode(kernel.dialect, op)])
    if type_.kind == "float" and kernel.choices.chance(0.7 if op in _PICKS_FIRST else 0.25):
        kernel.allow_fast_math()
    return op


def combined(kernel: Kernel, op: str, total: Operand, value: Operand, *, by_select: bool = False) -> Ref:
    """One step of a reduction. `by_select` spells a minimum or maximum as a comparison and a select."""
    if op in _PICKS_FIRST and (by_select or op[0] == "f" or not has_opcode(kernel.dialect, op)):
        predicate = _PICKS_FIRST[op][0] if kernel.choices.chance(0.9) else kernel.choices.pick(_PICKS_FIRST[op])
        return kernel.select(kernel.compare(predicate, total, value), total, value)
    if op == "fmuladd":
        return kernel.op(op, value, kernel.invariant(value.type), total, flags=kernel.flags_for(op))
    if op not in ("sub", "fsub") and kernel.choices.chance(0.4):
        total, value = value, total
    return kernel.op(op, total, value, flags=kernel.flags_for(op))


def _reduce(body: Body, start: Operand, step: Callable[[Ref], Operand]) -> Operand:
    """Nothing else in the body may use the values on the way, or the vectorizer would refuse the loop."""
    kernel, loop = body.kernel, body.loop
    phi = loop.carried(start)
    following = step(phi)
    kernel.hide_users_of(phi)
    loop.carry(phi, following)
    loop.live_outs.append(following if body.choices.chance(0.97) else phi)
    return following


def plain(body: Body) -> None:
    kernel, choices, type_ = body.kernel, body.choices, body.type()
    op, by_select = draw_operation(kernel, type_), choices.chance(0.3)

    def step(total: Operand) -> Operand:
        for value in [body.value(type_) for _ in range(choices.one_of(1, 1, 1, 2, 3))]:
            own = choices.one_of("add", "sub") if op in ("add", "sub") and choices.chance(0.3) else op
            total = combined(kernel, own, total, value, by_select=by_select)
        return total

    following = _reduce(body, kernel.invariant(type_), step)
    if choices.chance(0.12):
        kernel.store(following, body.address(type_, "invariant"))


def of_vectors(body: Body) -> None:
    """A total that is a vector already, as in code with intrinsics. Only the unroller can split it further."""
    kernel, choices, lane = body.kernel, body.choices, body.type()
    type_ = lane.with_lanes(choices.one_of(2, 4, 128 // lane.bits, 128 // lane.bits))
    op, by_select = draw_operation(kernel, lane), choices.chance(0.2)
    sums = ("fadd", "fsub") if lane.kind == "float" else ("add", "sub")
    if choices.chance(0.5):
        op = choices.pick(sums)
    if lane.kind == "float" and choices.chance(0.6):
        kernel.allow_fast_math()

    def term() -> Operand:
        if choices.chance(0.75):
            return body.loaded(type_)
        product = "fmul" if lane.kind == "float" else "mul"
        return kernel.op(product, body.loaded(type_), body.loaded(type_), flags=kernel.flags_for(product))

    def step(total: Operand) -> Operand:
        for _ in range(choices.one_of(1, 1, 1, 2)):
            own = choices.pick(sums) if op in sums and choices.chance(0.3) else op
            total = combined(kernel, own, total, term(), by_select=by_select)
        return total

    _reduce(body, kernel.invariant(type_), step)


def conditional(body: Body) -> None:
    kernel, choices, type_ = body.kernel, body.choices, body.type()
    op = draw_operation(kernel, type_)
    if choices.chance(0.5):
        op = "fadd" if type_.kind == "float" else "add"

    def step(total: Operand) -> Operand:
        condition = body.condition()
        if choices.chance(0.5):
            arms = [combined(kernel, op, total, body.value(type_)), total]
            return kernel.select(condition, *choices.shuffled(arms))
        taken, join = kernel.name(), kernel.name()
        before = kernel.branch(taken, join, on=condition)
        kernel.start(taken)
        with kernel.scope():
            changed = combined(kernel, op, total, body.value(type_))
        after = kernel.branch(join)
        kernel.start(join)
        return kernel.phi([(total, before), (changed, after)])

    _reduce(body, kernel.invariant(type_), step)


def widening(body: Body) -> None:
    """Sums of narrow numbers, products and differences, for which machines have instructions of their own."""
    kernel, choices = body.kernel, body.choices
    narrow, wide = choices.one_of((I8, I32), (I8, I32), (I8, I32), (I16, I32), (I16, I64), (I8, I64), (I8, I16))
    signed = choices.chance(0.5)

    def extended(type_: Type) -> Operand:
        return kernel.convert(body.loaded(narrow), type_, signed=signed != choices.chance(0.15))

    def term() -> Operand:
        match choices.below(8):
            case 0 | 1:
                return extended(wide)
            case 2:
                return kernel.op("mul", extended(wide), kernel.invariant(wide))
            case 3 if narrow == I8:
                return kernel.convert(kernel.op("mul", extended(I16), extended(I16)), wide, signed=signed)
            case 4 if has_opcode(kernel.dialect, "abs"):
                return kernel.op("abs", kernel.op("sub", extended(wide), extended(wide)))
            case 5:
                return kernel.op("sub", splat(wide, 0), kernel.op("mul", extended(wide), extended(wide)))
        return kernel.op("mul", extended(wide), extended(wide), flags=kernel.flags_for("mul"))

    def step(total: Operand) -> Operand:
        before = total
        for _ in range(choices.one_of(1, 1, 2, 3)):
            total = combined(kernel, choices.one_of("add", "add", "add", "sub"), total, term())
        return kernel.select(body.condition(), total, before) if choices.chance(0.15) else total

    _reduce(body, kernel.invariant(wide), step)


def narrowed(body: Body) -> None:
    """A narrow total that C keeps in an `int`."""
    kernel, choices = body.kernel, body.choices
    narrow, op = choices.one_of(I8, I16, I1), choices.one_of("add", "add", "mul", "or", "xor", "and", "umax")

    def step(total: Operand) -> Operand:
        value = kernel.convert(body.value(narrow), I32, signed=choices.chance(0.3))
        return combined(kernel, op, kernel.op("and", total, narrow.ones), value)

    following = _reduce(body, kernel.invariant(I32), step)
    body.loop.narrow_after(following, narrow)


def any_of(body: Body) -> None:
    kernel, choices = body.kernel, body.choices
    type_ = choices.one_of(body.type(), I32, I1)

    def step(found: Operand) -> Operand:
        if type_ == I1 and choices.chance(0.6):
            return combined(kernel, choices.one_of("or", "and", "xor", "add"), found, body.condition())
        return kernel.select(body.condition(), *choices.shuffled([found, kernel.invariant(type_)]))

    _reduce(body, kernel.invariant(type_), step)


def find_last(body: Body) -> None:
    kernel, choices, counter = body.kernel, body.choices, body.loop.counter
    match choices.below(6):
        case 0:
            found = body.value(body.type())
        case 1:
            found = kernel.convert(counter, choices.one_of(I32, I16, I64))
        case 2:
            found = kernel.op(choices.one_of("add", "mul", "sub"), counter, kernel.constant(counter.type))
        case _:
            found = counter
    start = kernel.invariant(found.type)
    _reduce(body, start, lambda last: kernel.select(body.condition(), *choices.shuffled([found, last])))


def place_of_extreme(body: Body) -> None:
    """The least or greatest element, and its index."""
    kernel, choices, loop, type_ = body.kernel, body.choices, body.loop, body.type()
    op = choices.pick([op for op in _PICKS_FIRST if (op[0] == "f") == (type_.kind == "float")])
    value = body.loaded(type_)

    def step(best: Operand) -> Operand:
        start = kernel.invariant(loop.counter.type)
        predicate = choices.pick(_PICKS_FIRST[op])
        if choices.chance(0.8):
            moves = kernel.compare(predicate, value, best)
            _reduce(body, start, lambda place: kernel.select(moves, loop.counter, place))
        else:
            stays = kernel.compare(predicate, best, value)
            _reduce(body, start, lambda place: kernel.select(stays, place, loop.counter))
        return combined(kernel, op, best, value, by_select=choices.chance(0.2))

    _reduce(body, kernel.invariant(type_), step)


REDUCTIONS = (plain, plain, plain, plain, conditional, widening, narrowed, any_of, find_last, place_of_extreme)
