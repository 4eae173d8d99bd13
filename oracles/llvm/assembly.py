"""A function's assembly, and what it costs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from oracles.llvm.batch import numbered, run_batch
from oracles.llvm.portability import for_back_end, refusal
from oracles.llvm.setup import Options, Setup
from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.optimizer.cost import Cost

_FUNCTION = re.compile(r"^(f\d+):.*?\n(.*?)^(?:\.Lfunc_end|\s+end_function)", re.MULTILINE | re.DOTALL)
_COMMENT = re.compile(r"\s*(//|# ).*")
_BLOCK = re.compile(r"\.LBB\w+:|(//|#) %bb\.\d+:")
# Register copies, and wasm's ways to name a value or mark a block.
_FREE = re.compile(
    r"mov ([wxv])\d+(\.\w+)?, \1\d+(\.\w+)?$|fmov ([sd])\d+, \4\d+$"
    r"|v?mov(aps|apd|dqa|dqa32|dqa64|[lq]) %(\w)\w+, %\6\w+$"
    r"|mv |vmv\dr\.v |local\.|block|loop|end_|vzeroupper"
)
_CALL = re.compile(r"(call[lq]?|bl|tail|jmp|b) (?!\.L|\"?use\b)")


class Assembly(NamedTuple):
    """`calls_helpers` means that the cost is understated, and not fit to compare."""

    text: str
    cost: Cost
    calls_helpers: bool

    def beats(self, other: "Assembly") -> bool:
        same_shape = bool(self.cost.in_loops) == bool(other.cost.in_loops)
        return same_shape and not self.calls_helpers and not other.calls_helpers and self.cost.beats(other.cost)


def assemblies(setup: Setup, functions: Sequence[Function], options: Options) -> list[Assembly | Verdict]:
    batch = numbered([for_back_end(function) for function in functions])
    found: dict[str, Assembly | Verdict] = {
        f.name: Verdict("unsupported", reason) for f in batch if (reason := refusal(setup, f))
    }
    for group, result in run_batch(setup, [f for f in batch if f.name not in found], ["-o", "-"], options.timeout):
        if isinstance(result, Verdict):
            found[group[0].name] = result
        else:
            found.update(
                (name, read_assembly(body)) for name, body in _FUNCTION.findall(result.decode(errors="replace"))
            )
    return [found.get(function.name, Verdict("unknown", "llc printed no such function")) for function in batch]


def read_assembly(body: str) -> Assembly:
    """Loops are where `llc`'s own comments say."""
    shown, total, looping, in_loop, calls_helpers = [], 0, 0, False, False
    for line in body.splitlines():
        in_loop = "Loop" in line or (in_loop and not _BLOCK.match(line))
        code = " ".join(_COMMENT.sub("", line).split())
        if code.startswith(".LBB"):
            shown.append(code)
        elif code and code[0] != "." and code[-1] != ":":
            shown.append(f"  {code}")
            calls_helpers |= bool(_CALL.match(code))
            if not _FREE.match(code):
                total += 1
                looping += in_loop
    return Assembly("\n".join(shown), Cost(total, looping), calls_helpers)
