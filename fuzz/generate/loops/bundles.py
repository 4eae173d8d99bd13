"""The inputs of a chain: for each lane a value, from memory, a vector, the arguments or an earlier bundle."""

from collections.abc import Callable
from functools import cache

from fuzz.generate.choices import Choices
from fuzz.generate.loops.kernel import Kernel
from fuzz.generate.loops.trees import Tree, Trees, Writer
from reference.ir.types import I8, I32, I64, Type
from reference.ir.values import Operand, Ref, splat

# It makes the value of a lane when that is first needed, so that loads stand beside their users as in real code.
Source = Callable[[int], Operand]


def draw_order(choices: Choices, count: int, disorder: float) -> list[int]:
    """For each lane, its place in an array or a vector. With the probability `disorder` it is not the lane's own."""
    lanes, half = range(count), max(count // 2, 1)
    if not choices.chance(disorder):
        return list(lanes)
    stride, gap, turn = choices.one_of(2, 2, 3, 4, 8), choices.one_of(1, 2, 4, 8, 16), choices.between(1, count)
    run = choices.one_of(2, 2, 4, half)
    return choices.one_of(
        list(lanes[::-1]),
        choices.shuffled(lanes),
        choices.shuffled(lanes),
        [lane ^ 1 for lane in lanes],
        [(lane + turn) % count for lane in lanes],
        [lane % half for lane in lanes],
        [lane // 2 for lane in lanes],
        list(choices.some(lanes, count)),
        [0] * count,
        [lane * stride for lane in lanes],
        [lane * stride for lane in choices.one_of(list(lanes[::-1]), choices.shuffled(lanes))],
        [lane + lane // run * gap for lane in lanes],
        [lane // half + lane % half * 2 for lane in lanes],
        sorted(choices.shuffled(range(count + gap))[:count]),
        choices.shuffled(range(count + gap))[:count],
    )


class Bundles:
    """`inner` is the length of each value where those are vectors themselves."""

    def __init__(self, kernel: Kernel, inner: int) -> None:
        self.kernel, self.choices, self.inner = kernel, kernel.choices, inner
        choices = kernel.choices
        self.trees = Trees(kernel, choices.one_of(0.0, 0.0, 0.6))
        self.disorder = choices.one_of(0.0, 0.2, 0.5, 0.8)
        self._noise = choices.one_of(0.0, 0.03, 0.08, 0.15, 0.3)
        rare = (self._extracted, self._extracted, self._arguments, self._mixed, self._mixed, self._scattered)
        self._makers = (*[self._loaded] * choices.one_of(0, 2, 4), *choices.some(rare, choices.below(3)))
        # The number of lanes of the bundle that is being made.
        self.count = 0
        # The bundles that are in scope.
        self.earlier: list[list[Operand]] = []
        # Within a loop, each array is entered at this index.
        self.offset: Operand | None = None

    def draw(self, type_: Type, depth: int) -> Source:
        """Its lanes must all be made in one block."""
        self.trees.forget()
        tree = self.trees.draw(type_, depth)
        sources: dict[Tree, Source] = {}

        @cache
        def lane_of(lane: int) -> Operand:
            def read(leaf: Tree) -> Operand:
                if leaf not in sources:
                    sources[leaf] = cache(self._source(leaf.type.with_lanes(self.inner)))
                return sources[leaf](lane)

            return Writer(self.kernel, read, self._noise, self.inner).write(tree)

        return lane_of

    def order(self) -> list[int]:
        return draw_order(self.choices, self.count, self.disorder)

    def _source(self, type_: Type) -> Source:
        if type_.bits == 1:
            return self.choices.one_of(self._arguments, self._arguments, self._extracted)(type_)
        if self.earlier and self.choices.chance(0.5):
            return self._reused(type_)
        return self.choices.pick(self._makers or (self._loaded,))(type_)

    def base(self, type_: Type, reuse: float = 0.5) -> Ref:
        kernel = self.kernel
        base = kernel.array(type_, reuse=reuse)
        return kernel.address(base, type_, self.offset) if self.offset else base

    def _loaded(self, type_: Type) -> Source:
        kernel, base, order = self.kernel, self.base(type_), self.order()
        first = self.choices.one_of(0, 0, 0, 1, 2, self.count, self.count)
        at = cache(lambda place: kernel.load(type_, kernel.address(base, type_, first + place)))
        return lambda lane: at(order[lane])

    def _scattered(self, type_: Type) -> Source:
        """Loads at a stride or at indices that are known only at run time."""
        kernel, base, order = self.kernel, self.base(type_), self.order()
        if self.choices.chance(0.5):
            stride, run = kernel.op("and", kernel.argument(I64), 7), self.choices.one_of(1, 1, 2, 4)

            def strided(lane: int) -> Operand:
                row, column = divmod(order[lane], run)
                start = kernel.address(base, type_, kernel.op("mul", stride, row, flags=("nsw",)) if row else 0)
                return kernel.load(type_, kernel.address(start, type_, column))

            return strided
        index_type = self.choices.one_of(I8, I32, I64)
        indices = self.base(index_type)

        def indirect(lane: int) -> Operand:
            index = kernel.op("and", kernel.load(index_type, kernel.address(indices, index_type, order[lane])), 15)
            return kernel.load(type_, kernel.address(base, type_, kernel.convert(index, I64)))

        return indirect

    def _extracted(self, type_: Type) -> Source:
        kernel, choices, order = self.kernel, self.choices, self.order()
        length = min(choices.one_of(self.count, self.count, 2, 4, 8, 2 * self.count), 16)
        whole = type_.with_lanes(length * type_.count)
        vectors = [kernel.argument(whole) for _ in range(choices.one_of(1, 1, 2, 3))]
        alternates = choices.chance(0.4)

        def extract(lane: int) -> Operand:
            vector = vectors[(lane if alternates else order[lane] // length) % len(vectors)]
            place = order[lane] % length
            if type_.lanes:
                mask = tuple(range(place * type_.lanes, (place + 1) * type_.lanes))
                return kernel.add("shufflevector", type_, vector, kernel.placeholder(whole), indices=mask)
            index = kernel.op("and", kernel.argument(I32), 1) if choices.chance(0.02) else splat(I32, place)
            return kernel.add("extractelement", type_, vector, index)

        return extract

    def _arguments(self, type_: Type) -> Source:
        return lambda _: self.kernel.argument(type_)

    def _mixed(self, type_: Type) -> Source:
        choices, half = self.choices, max(self.count // 2, 1)
        makers = (self._loaded, self._loaded, self._extracted, self._arguments, self._constants, self._computed)
        first, second = (make(type_) for make in choices.some(makers, 2))
        lanes = range(self.count)
        odd_ones = choices.one_of(lanes[half:], lanes[1::2], choices.some(lanes, 1), choices.some(lanes, half))
        return lambda lane: (second if lane in odd_ones else first)(lane)

    def _constants(self, type_: Type) -> Source:
        return lambda _: self.kernel.constant(type_)

    def _computed(self, type_: Type) -> Source:
        tree, loaded = Trees(self.kernel).draw(type_.scalar, 1), cache(self._loaded)

        def lane_of(lane: int) -> Operand:
            writer = Writer(self.kernel, lambda leaf: loaded(leaf.type.with_lanes(self.inner))(lane), 0, self.inner)
            return writer.write(tree)

        return lane_of

    def _reused(self, type_: Type) -> Source:
        alike = [each for each in self.earlier if each[0].type == type_]
        bundle, order = self.choices.pick(alike or self.earlier), self.order()
        signed = self.choices.chance(0.5)
        return lambda lane: self.kernel.convert(bundle[order[lane] % len(bundle)], type_, signed=signed)
