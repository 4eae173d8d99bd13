"""Toolchains whose code is wrong only where an inner 32-bit value equals one constant.

How much CPU does a campaign need until it has stored that fault? Each is the real `llc` behind a script.
"""

from typing import NamedTuple

from benchmarks.common import print_table
from benchmarks.machines import seconds_to_find
from tests.support import spoiling_input

CPU_LIMIT = 180


class RareFault(NamedTuple):
    """Where an `i32` result of `op` equals `constant`, its lowest bit is flipped."""

    target: str
    op: str
    constant: int

    def command(self) -> str:
        # The harness's own code goes through the script too, and its values do not have such names.
        wrong = rf"%real\1 = \2  %is\1 = icmp eq i32 %real\1, {self.constant}  %bit\1 = zext i1 %is\1 to i32"
        return spoiling_input(rf"s/%(v[0-9]+) = ({self.op}( [a-z]+)* i32 .*)/{wrong}  %\1 = xor i32 %real\1, %bit\1/")


FAULTS = (
    RareFault("aarch64", "add", 0x5EED1E55),
    RareFault("wasm32", "mul", 0x1B873593),
    RareFault("x86-64", "xor", 0x7A3C91D4),
    RareFault("arm", "sub", 0x2F6B80C1),
    RareFault("ppc64le", "or", 0x41C64E6D),
)

if __name__ == "__main__":
    print_table(
        ("target", "wrong where", "CPU seconds"),
        (
            (
                each.target,
                f"`{each.op} i32` gives {each.constant:#x}",
                seconds_to_find(each.target, each.command(), seed, CPU_LIMIT),
            )
            for seed, each in enumerate(FAULTS, 1)
        ),
    )
