"""The values that a loop's body works on: arrays in each order of access, inductions and recurrences."""

from collections.abc import Callable

from fuzz.generate.loops.kernel import I16, Kernel, real_constant
from fuzz.generate.loops.loop import Loop
from fuzz.generate.loops.trees import Tree, Trees, Writer
from reference.ir.types import I1, I8, I32, I64, Type
from reference.ir.values import Operand, Ref, splat

_ORDERS = (
    *("offset", "offset", "reversed", "reversed", "strided", "strided", "pointer", "pointer", "symbolic stride"),
    *("indirect", "invariant", "repeating", "narrow", "symbolic offset", "earlier", "own counter", "either array"),
    "same object",
)
KEYS = (I8, I8, I16, I32, I64)


class Body:
    """`row` is added to each index, for the loop around this one."""

    def __init__(self, kernel: Kernel, loop: Loop, row: Operand | None = None) -> None:
        self.kernel, self.loop, self.choices = kernel, loop, kernel.choices
        self.trees = Trees(kernel)
        choices = kernel.choices
        unusual = () if kernel.promised_elements else choices.some(_ORDERS, choices.one_of(0, 1, 1, 2))
        self._orders = ("consecutive", *unusual)
        others = (self._earlier, self._counter, self._induction, self._recurrence, kernel.invariant)
        self._sources: tuple[Callable[[Type], Operand], ...] = (
            *[self.loaded] * 5,
            *choices.some(others, choices.one_of(0, 1, 2, 3, 6)),
        )
        self._depths = choices.one_of((0, 1), (0, 1, 1, 2), (1, 2, 3))
        self._index = kernel.op("add", loop.index, row, flags=("nsw",)) if row else loop.index
        self._first_value = len(kernel.values)
        # These are finished at the end of the body, where every value that reaches the latch is known.
        self._at_the_end: list[Callable[[], None]] = []

    def type(self) -> Type:
        return self.choices.pick(self.kernel.types)

    def tree(self, type_: Type) -> Tree:
        return self.trees.draw(type_, self.choices.pick(self._depths))

    def value(self, type_: Type) -> Operand:
        return self.written(self.tree(type_))

    def written(self, tree: Tree) -> Operand:
        return Writer(self.kernel, lambda leaf: self.choices.pick(self._sources)(leaf.type)).write(tree)

    def condition(self) -> Operand:
        kernel, choices, counter = self.kernel, self.choices, self.loop.counter
        match choices.below(12):
            case 0:
                return kernel.argument(I1) if choices.chance(0.7) else kernel.constant(I1)
            case 1:
                return kernel.compare(choices.one_of("ult", "sgt", "eq", "ne"), counter, kernel.invariant(counter.type))
            case 2:
                return kernel.compare("eq", kernel.op("and", counter, choices.one_of(1, 2, 3)), 0)
        return self.written(self.trees.condition(choices.one_of(0, 0, 1, 2)))

    def loaded(self, type_: Type) -> Ref:
        return self.kernel.load(type_, self.address(type_))

    def address(self, element: Type, order: str = "") -> Ref:
        kernel, choices = self.kernel, self.choices
        order = order or choices.pick(self._orders)
        base = kernel.array(element, reuse=1) if order == "same object" else kernel.array(element)
        if order == "same object":
            base = self.part_of(base, element)
        if order == "pointer":
            return self._walking(base, element)
        if order == "either array":
            first = kernel.argument(I1) if choices.chance(0.5) else kernel.compare("ult", self.loop.counter, 5)
            base = kernel.select(first, base, kernel.array(element))
        return kernel.address(base, element, self._position(order))

    def part_of(self, base: Ref, element: Type) -> Ref:
        """An array in the same object, at a distance that only a check at run time can know."""
        with self.kernel.within(self.loop.preheader):
            return self.kernel.address(base, element, self.kernel.new_argument(I64))

    def loaded_index(self, keys: Ref, type_: Type) -> Operand:
        kernel = self.kernel
        found = kernel.load(type_, kernel.address(keys, type_, self._index))
        if type_ != I8 and self.choices.chance(0.7):
            found = kernel.op("and", found, self.choices.one_of(3, 15, 63))
        return kernel.convert(found, I64)

    def scaled(self, factor: int) -> Operand:
        kernel, flags = self.kernel, self.choices.one_of((), ("nsw",), ("nuw", "nsw"))
        if factor == 1:
            return self._index
        if factor.bit_count() == 1:
            return kernel.op("shl", self._index, factor.bit_length() - 1, flags=flags)
        return kernel.op("mul", self._index, factor, flags=flags)

    def _position(self, order: str) -> Operand | int:
        kernel, choices, index = self.kernel, self.choices, self._index
        match order:
            case "offset":
                return kernel.op("add", index, choices.one_of(1, 1, 2, 3, 4, 5, 8, 16), flags=("nsw",))
            case "symbolic offset":
                return kernel.op("add", index, self._small_argument(), flags=("nsw",))
            case "reversed":
                with kernel.within(self.loop.preheader):
                    last = kernel.convert(self.loop.limit, I64)
                return kernel.op("sub", last, self.loop.index, flags=("nsw",))
            case "strided":
                return self.scaled(choices.one_of(2, 2, 3, 4, 5))
            case "symbolic stride":
                return kernel.op("mul", index, self._small_argument(), flags=("nsw",))
            case "indirect":
                type_ = choices.pick(KEYS)
                return self.loaded_index(kernel.array(type_), type_)
            case "earlier":  # The index of the last iteration.
                phi = self.loop.carried(splat(I64, choices.below(2)))
                self._at_the_end.append(lambda: self.loop.carry(phi, index))
                return phi
            case "own counter":
                return kernel.convert(self._own_counter(), I64, signed=choices.chance(0.5))
            case "invariant":
                return choices.one_of(0, 0, 1, 7)
            case "repeating":
                op, number = choices.one_of(
                    ("lshr", 1), ("lshr", 2), ("udiv", 3), ("udiv", 8), ("and", -2), ("urem", 4)
                )
                return kernel.op(op, index, number)
            case "narrow":  # This wraps, so the vector loop needs a check that it does not.
                narrow = kernel.convert(index, choices.one_of(I8, I8, I16, I32))
                return kernel.convert(kernel.op("add", narrow, choices.one_of(1, 3, 240)), I64)
        return index

    def _own_counter(self) -> Ref:
        kernel, choices, loop = self.kernel, self.choices, self.loop
        phi = loop.carried(splat(choices.one_of(I8, I16, I32, I64), choices.one_of(0, 1, 4)))
        step, flags = choices.one_of(1, 1, 2, 4), kernel.flags_for("add")
        self._at_the_end.append(lambda: self._carry_on(phi, kernel.op("add", phi, step, flags=flags)))
        return phi

    def _small_argument(self) -> Operand:
        kernel = self.kernel
        with kernel.within(self.loop.preheader):
            given = kernel.argument(self.choices.one_of(I64, I64, I32))
            return kernel.convert(kernel.op("and", given, 3) if self.choices.chance(0.4) else given, I64, signed=True)

    def _walking(self, base: Ref, element: Type) -> Ref:
        kernel, loop = self.kernel, self.loop
        step = self.choices.one_of(1, 1, 1, 1, 2, 3, -1)
        if step < 0:
            with kernel.within(loop.preheader):
                base = kernel.address(base, element, kernel.convert(loop.limit, I64))
        pointer = loop.carried(base)
        distance = self._small_argument() if step == 3 and self.choices.chance(0.5) else step
        self._at_the_end.append(lambda: loop.carry(pointer, kernel.address(pointer, element, distance)))
        return pointer

    def earlier_values(self, type_: Type | None = None) -> list[Ref]:
        made = self.kernel.values[self._first_value :]
        return [each for each in made if type_ in (None, each.type) and each not in self.kernel.hidden]

    def _earlier(self, type_: Type) -> Operand:
        alike = self.earlier_values(type_)
        return self.choices.pick(alike) if alike else self.loaded(type_)

    def _changed(self, type_: Type) -> Operand:
        op = "fmul" if type_.kind == "float" else self.choices.one_of("add", "or", "mul")
        return self.kernel.op(op, self.loaded(type_), self.kernel.invariant(type_))

    def _counter(self, type_: Type) -> Operand:
        return self.kernel.convert(self.loop.counter, type_, signed=self.choices.chance(0.5))

    def _induction(self, type_: Type) -> Operand:
        kernel, choices, loop = self.kernel, self.choices, self.loop
        phi = loop.carried(kernel.invariant(type_))
        op = choices.one_of("add", "add", "sub")
        step: Operand = splat(type_, choices.one_of(1, 1, 2, 3, -1, 7))
        if type_.kind == "float":
            op, step = f"f{op}", real_constant(type_, choices.one_of(1.0, 0.5, -2.0))
        if choices.chance(0.3):
            step = kernel.argument(type_)
        wraps_narrowly = type_.kind == "int" and type_.bits > 8 and choices.chance(0.15)

        def advance() -> None:
            current = kernel.convert(kernel.convert(phi, I8), type_, signed=True) if wraps_narrowly else phi
            self._carry_on(phi, kernel.op(op, current, step, flags=kernel.flags_for(op)))

        self._at_the_end.append(advance)
        return phi

    def _recurrence(self, type_: Type) -> Operand:
        """A value of the last iteration, or of the one before that."""
        kernel, choices, loop = self.kernel, self.choices, self.loop
        phi = loop.carried(kernel.invariant(type_))
        previous = self.loaded(type_) if loop.is_at_header and choices.chance(0.5) else None
        # A value that is computed late has to be moved above the phi's users, or those below it.
        late = choices.one_of(self._earlier, self._earlier, self._counter, self._changed, kernel.invariant)
        self._at_the_end.append(lambda: self._carry_on(phi, previous or late(type_)))
        if choices.chance(0.75):
            return phi
        older = loop.carried(kernel.invariant(type_))
        self._carry_on(older, phi)
        return older

    def _carry_on(self, phi: Ref, following: Operand) -> None:
        self.loop.carry(phi, following)
        if self.choices.chance(0.25):
            self.loop.live_outs.append(self.choices.one_of(phi, following))

    def close(self) -> list[Operand]:
        while self._at_the_end:
            self._at_the_end.pop()()
        return self.loop.close()
