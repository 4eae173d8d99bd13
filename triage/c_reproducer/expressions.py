"""One instruction as a C expression, which is defined wherever the instruction gives no poison."""

from collections.abc import Callable

from reference.ir.function import Instruction
from reference.ir.types import Type
from reference.ir.values import Const, Operand, splat
from triage.c_reproducer.spelling import Inexpressible, Spelling

_OPERATORS = {
    "add": "+", "sub": "-", "mul": "*", "udiv": "/", "urem": "%", "and": "&", "or": "|", "xor": "^",
    "shl": "<<", "lshr": ">>", "fadd": "+", "fsub": "-", "fmul": "*", "fdiv": "/",
}  # fmt: skip
_SIGNED_OPERATORS = {"sdiv": "/", "srem": "%", "ashr": ">>"}
_RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_FLOAT_RELATIONS = {
    **{f"o{name}": f"{{0}} {sign} {{1}}" for name, sign in _RELATIONS.items()},
    "one": "({0} < {1}) | ({0} > {1})",
    "ord": "({0} == {0}) & ({1} == {1})",
}
# Each predicate that holds for a NaN is the opposite of one that does not.
_OPPOSITES = {"ueq": "one", "une": "oeq", "ult": "oge", "ule": "ogt", "ugt": "ole", "uge": "olt", "uno": "ord"}
_CHOOSING = {"smin": "slt", "smax": "sgt", "umin": "ult", "umax": "ugt"}
# For each conversion, whether its operand and its result are signed.
_CONVERSIONS = {
    **dict.fromkeys(("zext", "trunc", "uitofp", "fptoui", "fpext", "fptrunc"), (False, False)),
    "sext": (True, False),
    "sitofp": (True, False),
    "fptosi": (False, True),
}
# For each operation that is one builtin, its name and whether its operands are signed.
_BUILTINS = {
    **{f"{sign}{op}.sat": (f"elementwise_{op}_sat", sign == "s") for sign in "us" for op in ("add", "sub")},
    **{op: (f"elementwise_{op}", False) for op in ("bitreverse", "sqrt", "floor", "ceil", "copysign", "fma")},
    **{op: (f"elementwise_{op}", False) for op in ("minnum", "maxnum", "minimum", "maximum", "rint", "round")},
    **{op: (f"elementwise_{op}", False) for op in ("roundeven", "nearbyint", "minimumnum", "maximumnum")},
    "canonicalize": ("elementwise_canonicalize", False),
    "frem": ("elementwise_fmod", False),
    "ftrunc": ("elementwise_trunc", False),
    "ctpop": ("elementwise_popcount", False),
    "fabs": ("elementwise_abs", False),
    **{f"vector.reduce.{op}": (f"reduce_{op}", False) for op in ("add", "mul", "and", "or", "xor")},
    **{f"vector.reduce.{sign}{op}": (f"reduce_{op}", sign == "s") for sign in "us" for op in ("min", "max")},
}
# On one bit these are other operations, which also suit a mask.
_ON_ONE_BIT = {
    **dict.fromkeys(("xor", "add", "sub"), "xor"),
    **dict.fromkeys(("and", "mul", "umin", "smax"), "and"),
    **dict.fromkeys(("or", "umax", "smin"), "or"),
}
_MOVING = ("select", "freeze", "shufflevector", "insertelement", "extractelement", "bitcast", "extractvalue")
_INT_BITS = 32


class Expressions:
    """A scalar expression may have another integer type than its instruction, since it is assigned to a variable."""

    def __init__(self, spelling: Spelling, has_builtin: Callable[[str], bool]) -> None:
        self.spelling, self.has_builtin = spelling, has_builtin

    def value(self, operand: Operand) -> str:
        return self.spelling.constant(operand) if isinstance(operand, Const) else operand.name

    def signed(self, operand: Operand) -> str:
        if operand.type == Type("int", 1):
            return f"-{self.value(operand)}"
        return f"({self.spelling.name(operand.type, signed=True)}){self.value(operand)}"

    def of(self, each: Instruction) -> str:
        op, operands = each.op, each.operands
        if op in _MOVING:
            return self._moved(each)
        if op in _CONVERSIONS:
            return self._conversion(each)
        if op == "icmp":
            return self._mask(self._comparison(each.predicate, *operands), operands[0].type, each.type)
        if op == "fcmp":
            return self._mask(self._float_comparison(each), operands[0].type, each.type)
        if op in ("scmp", "ucmp"):
            return self._three_way(each)
        if each.type.bits == 1:
            return self._on_one_bit(each)
        return self._arithmetic(each)

    def _as(self, text: str, type_: Type) -> str:
        """A vector, unlike a scalar, is not converted when it is assigned."""
        return f"({self.spelling.name(type_)})({text})" if type_.lanes else text

    def _converted(self, text: str, type_: Type, *, signed: bool = False) -> str:
        name = self.spelling.name(type_, signed=signed)
        return f"__builtin_convertvector({text}, {name})" if type_.lanes else f"({name}){text}"

    def _mask(self, text: str, old: Type, new: Type) -> str:
        """A signed vector with the lanes of `old`, at the width of `new`."""
        old, new = self.spelling.held(old), self.spelling.held(new)
        if not new.lanes or old.bits == new.bits:
            return self._as(text, new)
        return self._converted(text, new)

    def _comparison(self, predicate: str, left: Operand, right: Operand) -> str:
        view = self.signed if predicate.startswith("s") else self.value
        return f"{view(left)} {_RELATIONS[predicate[-2:]]} {view(right)}"

    def _float_comparison(self, each: Instruction) -> str:
        ordered = _OPPOSITES.get(each.predicate, each.predicate)
        if ordered not in _FLOAT_RELATIONS:
            raise Inexpressible(f"fcmp {ordered}")
        text = _FLOAT_RELATIONS[ordered].format(*map(self.value, each.operands))
        return text if ordered == each.predicate else f"({text}) == 0"

    def _three_way(self, each: Instruction) -> str:
        greater, less = (self._comparison(each.op[0] + order, *each.operands) for order in ("gt", "lt"))
        if not each.type.lanes:
            return f"({greater}) - ({less})"
        return self._mask(f"({less}) - ({greater})", each.operands[0].type, each.type)

    def _on_one_bit(self, each: Instruction) -> str:
        op = _ON_ONE_BIT.get(each.op.removeprefix("vector.reduce."))
        if not op:
            raise Inexpressible(f"{each.op} on i1")
        if each.op.startswith("vector.reduce."):
            return f"__builtin_reduce_{op}({self.value(each.operands[0])})"
        return f" {_OPERATORS[op]} ".join(map(self.value, each.operands))

    def _conversion(self, each: Instruction) -> str:
        (operand,) = each.operands
        from_signed, to_signed = _CONVERSIONS[each.op]
        text = self.signed(operand) if from_signed else self.value(operand)
        if each.type.bits == 1:
            if each.op != "trunc":
                raise Inexpressible(f"{each.op} to i1")
            return self._mask(f"({text} & 1) != 0", operand.type, each.type)
        if operand.type.bits == 1 and operand.type.lanes and not from_signed:
            text = f"{text} & 1"
        converted = self._converted(text, each.type, signed=to_signed)
        return self._as(converted, each.type) if to_signed else converted

    def _moved(self, each: Instruction) -> str:
        operands = each.operands
        values = [self.value(operand) for operand in operands]
        match each.op:
            case "select":
                return f"{self._condition(operands[0], each.type)} ? {values[1]} : {values[2]}"
            case "shufflevector":
                return f"__builtin_shufflevector({', '.join([*values, *map(str, each.indices)])})"
            case "extractelement":
                vector = f"({values[0]})" if isinstance(operands[0], Const) else values[0]
                return f"{vector}[{self.index(operands[1])}]"
            case "extractvalue":
                return f"{values[0]}_overflows" if each.indices[0] else values[0]
            case "bitcast":
                return self._bitcast(operands[0], each.type)
        return values[0]

    def index(self, operand: Operand) -> str:
        return str(operand.lanes[0]) if isinstance(operand, Const) else operand.name

    def _condition(self, condition: Operand, arms: Type) -> str:
        """A mask must have lanes as wide as those that it chooses between."""
        wanted = condition.type.with_bits(self.spelling.held(arms).bits)
        if not condition.type.lanes or self.spelling.held(condition.type) == wanted:
            return self.value(condition)
        return self._converted(self.signed(condition), wanted)

    def _bitcast(self, operand: Operand, type_: Type) -> str:
        old, text = operand.type, self.value(operand)
        if old == type_:
            return text
        # C pads other sizes, and the padding has no value.
        if old.total_bits < 8 or old.total_bits.bit_count() != 1:
            raise Inexpressible("a bitcast of an odd size")
        if old.bits == 1:
            text = f"__builtin_convertvector({text}, {self.spelling.booleans(old.lanes)})"
        if type_.bits != 1:
            return f"__builtin_bit_cast({self.spelling.name(type_)}, {text})"
        booleans = f"__builtin_bit_cast({self.spelling.booleans(type_.lanes)}, {text})"
        return self._as(f"{self._converted(booleans, type_)} != 0", type_)

    def _arithmetic(self, each: Instruction) -> str:
        op, type_, operands = each.op, each.type, each.operands
        values = [self.value(operand) for operand in operands]
        if op in _SIGNED_OPERATORS or "nsw" in each.flags:
            operator = (_OPERATORS | _SIGNED_OPERATORS)[op]
            return self._as(f" {operator} ".join(map(self.signed, operands)), type_)
        if op == "mul" and not type_.lanes and type_.bits == _INT_BITS // 2:
            # The product of two promoted shorts could overflow an int.
            return f"(unsigned){values[0]} * {values[1]}"
        if op in _OPERATORS:
            return f" {_OPERATORS[op]} ".join(values)
        if op in _CHOOSING:
            return f"{self._comparison(_CHOOSING[op], *operands)} ? {values[0]} : {values[1]}"
        if op in _BUILTINS:
            return self._builtin(each)
        match op:
            case "fneg":
                return f"-{values[0]}"
            case "fmuladd":
                # Within one expression clang may contract, which is what the intrinsic means.
                return f"{values[0]} * {values[1]} + {values[2]}"
            case "abs":
                return f"{self.signed(operands[0])} < 0 ? -{values[0]} : {values[0]}"
            case "fshl" | "fshr":
                return self._funnel_shift(each)
            case "ctlz" | "cttz":
                return self._count(each)
            case "bswap" if not type_.lanes and type_.bits in (16, 32, 64):
                return f"__builtin_bswap{type_.bits}({values[0]})"
        raise Inexpressible(op)

    def _builtin(self, each: Instruction) -> str:
        name, signed = _BUILTINS[each.op]
        call = f"__builtin_{name}({', '.join(map(self.signed if signed else self.value, each.operands))})"
        return self._as(call, each.type) if signed else call

    def _funnel_shift(self, each: Instruction) -> str:
        high, low, amount = map(self.value, each.operands)
        if self.has_builtin(f"__builtin_elementwise_{each.op}"):
            return f"__builtin_elementwise_{each.op}({high}, {low}, {amount})"
        bits = each.type.bits
        amount = f"{amount} % {bits}"
        # The other half is shifted in two steps, since one could be by the whole width.
        if each.op == "fshl":
            return f"{high} << {amount} | {low} >> 1 >> ({bits - 1} - {amount})"
        return f"{high} << 1 << ({bits - 1} - {amount}) | {low} >> {amount}"

    def _count(self, each: Instruction) -> str:
        type_, value = each.type, self.value(each.operands[0])
        name = "clz" if each.op == "ctlz" else "ctz"
        takes_zero = "zero_poison" not in each.flags
        if type_.lanes:
            at_zero = f", {self.value(splat(type_, type_.bits))}" if takes_zero else ""
            return f"__builtin_elementwise_{name}g({value}{at_zero})"
        if self.has_builtin(f"__builtin_{name}g"):
            at_zero = f", {type_.bits}" if takes_zero else ""
            return f"__builtin_{name}g({value}{at_zero})"
        if type_.bits > 64:
            raise Inexpressible(f"{each.op} of more than 64 bits")
        wide, suffix = (64, "ll") if type_.bits > _INT_BITS else (_INT_BITS, "")
        excess = f" - {wide - type_.bits}" if each.op == "ctlz" and wide > type_.bits else ""
        count = f"__builtin_{name}{suffix}({value}){excess}"
        return f"{value} ? {count} : {type_.bits}" if takes_zero else count
