"""IR for what every linked program needs: the loop over records, and the compiler's helpers."""

from collections.abc import Iterator

from oracles.harness.callers import pointer_to
from oracles.llvm.assembly import as_module
from oracles.machines.base import GUARDED_PAGES, PAGE_BYTES
from oracles.targets.target import LinuxStartUp
from reference.syntax.dialect import Dialect

BUFFER_BYTES = 64 * 1024 * 1024

_RUN = """
@cases = external constant [0 x {bytes}]
define void @run(i32 %case, {bytes} %begin, {bytes} %end, i32 %stride) nounwind {{
entry:
  %pair = bitcast {table} @cases to {pairs}
  %first = getelementptr [2 x {bytes}], {pairs} %pair, i32 %case, i32 0
  %second = getelementptr [2 x {bytes}], {pairs} %pair, i32 %case, i32 1
  %raw = load {bytes}, {slot} %first
  %function = load {bytes}, {slot} %second
  %caller = bitcast {bytes} %raw to {caller}
  br label %loop
loop:
  %record = phi {bytes} [ %begin, %entry ], [ %next, %loop ]
  call void %caller({bytes} %function, {bytes} %record)
  %next = getelementptr i8, {bytes} %record, i32 %stride
  %done = icmp eq {bytes} %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}}
"""

# Each job on standard input is three i32 (case, stride, size) and its records. Those go to
# standard output once they have been run.
_SERVE = """
@header = internal global [3 x i32] zeroinitializer
@buffer = internal global [{size} x i8] zeroinitializer, align 64
@pages = internal global [{all_pages} x i8] zeroinitializer, align {page}
declare {word} @syscall3({word}, {bytes}, {word}, {word})
define void @serve() nounwind {{
entry:
  %header = bitcast {header} @header to {bytes}
  %begin = bitcast {buffer} @buffer to {bytes}
  %at0 = getelementptr [3 x i32], {header} @header, i32 0, i32 0
  %at1 = getelementptr [3 x i32], {header} @header, i32 0, i32 1
  %at2 = getelementptr [3 x i32], {header} @header, i32 0, i32 2
  br label %guard
guard:
  %offset = phi i32 [ {page}, %entry ], [ %further, %guard ]
  %after = getelementptr i8, {bytes} {pages}, i32 %offset
  %address = ptrtoint {bytes} %after to {word}
  call {word} @syscall3({word} %address, {bytes} inttoptr ({word} {page} to {bytes}), {word} 0, {word} {mprotect})
  %further = add i32 %offset, {pair}
  %more = icmp ult i32 %further, {all_pages}
  br i1 %more, label %guard, label %wait
wait:
  %got = call {word} @syscall3({word} 0, {bytes} %header, {word} 12, {word} {read})
  switch {word} %got, label %exit [ {word} 12, label %job ]
job:
  %case = load i32, {field} %at0
  %stride = load i32, {field} %at1
  %size = load i32, {field} %at2
  %end = getelementptr i8, {bytes} %begin, i32 %size
  %length = {widen} i32 %size to {word}
  call {word} @syscall3({word} 0, {bytes} %begin, {word} %length, {word} {read})
  call void @run(i32 %case, {bytes} %begin, {bytes} %end, i32 %stride)
  call {word} @syscall3({word} 1, {bytes} %begin, {word} %length, {word} {write})
  br label %wait
exit:
  call {word} @syscall3({word} 0, {bytes} null, {word} 0, {word} {exit})
  unreachable
}}
"""

# For a call, a window of the record is copied to the end of a page, so that an access past it traps.
_MOVE = """
define internal void @copy({bytes} %to, {bytes} %from, i32 %size) nounwind noinline {{
entry:
  br label %loop
loop:
  %offset = phi i32 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr i8, {bytes} %from, i32 %offset
  %target = getelementptr i8, {bytes} %to, i32 %offset
  %source.word = bitcast {bytes} %source to {word}
  %target.word = bitcast {bytes} %target to {word}
  %word = load volatile i64, {word} %source.word, align 8
  store volatile i64 %word, {word} %target.word, align 8
  %next = add i32 %offset, 8
  %done = icmp eq i32 %next, %size
  br i1 %done, label %exit, label %loop
exit:
  ret void
}}
define internal {bytes} @place(i32 %page, i32 %size) nounwind {{
  %start = mul i32 %page, {pair}
  %end = add i32 %start, {page}
  %offset = sub i32 %end, %size
  %place = getelementptr i8, {bytes} {pages}, i32 %offset
  ret {bytes} %place
}}
define {bytes} @move_in(i32 %page, {bytes} %window, i32 %size) nounwind {{
  %place = call {bytes} @place(i32 %page, i32 %size)
  call void @copy({bytes} %place, {bytes} %window, i32 %size)
  ret {bytes} %place
}}
define void @move_out(i32 %page, {bytes} %window, i32 %size) nounwind {{
  %place = call {bytes} @place(i32 %page, i32 %size)
  call void @copy({bytes} %window, {bytes} %place, i32 %size)
  ret void
}}
"""

_STAY = """
define {bytes} @move_in(i32 %page, {bytes} %window, i32 %size) nounwind {{ ret {bytes} %window }}
define void @move_out(i32 %page, {bytes} %window, i32 %size) nounwind {{ ret void }}
"""

# The helpers go a bit at a time, since anything quicker would be compiled into a call to itself.
_SHIFT = """
define i{bits} @__{name}{mode}i3(i{bits} %a, i32 %amount) nounwind {{
entry:
  %steps = and i32 %amount, {top}
  br label %loop
loop:
  %value = phi i{bits} [ %a, %entry ], [ %moved, %loop ]
  %left = phi i32 [ %steps, %entry ], [ %fewer, %loop ]
  %moved = {op} i{bits} %value, 1
  %fewer = add i32 %left, -1
  %done = icmp eq i32 %left, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i{bits} %value
}}
"""

_MULTIPLY = """
define i{bits} @__mul{mode}i3(i{bits} %a, i{bits} %b) nounwind {{
entry:
  br label %loop
loop:
  %sum = phi i{bits} [ 0, %entry ], [ %total, %loop ]
  %term = phi i{bits} [ %a, %entry ], [ %doubled, %loop ]
  %bits = phi i{bits} [ %b, %entry ], [ %rest, %loop ]
  %odd = trunc i{bits} %bits to i1
  %added = add i{bits} %sum, %term
  %total = select i1 %odd, i{bits} %added, i{bits} %sum
  %doubled = shl i{bits} %term, 1
  %rest = lshr i{bits} %bits, 1
  %done = icmp eq i{bits} %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i{bits} %total
}}
"""

_DIVIDE = """
define i{bits} @__u{name}{mode}i3(i{bits} %a, i{bits} %b) nounwind noinline {{
entry:
  br label %loop
loop:
  %bits = phi i{bits} [ %a, %entry ], [ %div, %loop ]
  %rest = phi i{bits} [ 0, %entry ], [ %mod, %loop ]
  %left = phi i32 [ {bits}, %entry ], [ %fewer, %loop ]
  %carry = icmp slt i{bits} %rest, 0
  %top = lshr i{bits} %bits, {top}
  %room = shl i{bits} %rest, 1
  %grown = or i{bits} %room, %top
  %enough = icmp uge i{bits} %grown, %b
  %fits = or i1 %enough, %carry
  %less = sub i{bits} %grown, %b
  %mod = select i1 %fits, i{bits} %less, i{bits} %grown
  %digit = zext i1 %fits to i{bits}
  %moved = shl i{bits} %bits, 1
  %div = or i{bits} %moved, %digit
  %fewer = add i32 %left, -1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i{bits} %{name}
}}
define i{bits} @__{name}{mode}i3(i{bits} %a, i{bits} %b) nounwind {{
  %a.sign = ashr i{bits} %a, {top}
  %b.sign = ashr i{bits} %b, {top}
  %a.flipped = xor i{bits} %a, %a.sign
  %b.flipped = xor i{bits} %b, %b.sign
  %a.size = sub i{bits} %a.flipped, %a.sign
  %b.size = sub i{bits} %b.flipped, %b.sign
  %size = call i{bits} @__u{name}{mode}i3(i{bits} %a.size, i{bits} %b.size)
  %sign = xor i{bits} %a.sign, {other_sign}
  %flipped = xor i{bits} %size, %sign
  %result = sub i{bits} %flipped, %sign
  ret i{bits} %result
}}
"""


# Arm's run-time ABI has names of its own for the helpers, and gives a quotient and a remainder from one call.
_RENAMED = """
define i{bits} @__aeabi_{name}(i{bits} %a, i{second} %b) nounwind {{
  %result = call i{bits} @__{helper}(i{bits} %a, i{second} %b)
  ret i{bits} %result
}}
"""

_DIVIDE_WITH_REMAINDER = """
define {{ i{bits}, i{bits} }} @__aeabi_{name}divmod(i{bits} %a, i{bits} %b) nounwind {{
  %div = call i{bits} @__{sign}div{mode}i3(i{bits} %a, i{bits} %b)
  %mod = call i{bits} @__{sign}mod{mode}i3(i{bits} %a, i{bits} %b)
  %half = insertvalue {{ i{bits}, i{bits} }} undef, i{bits} %div, 0
  %both = insertvalue {{ i{bits}, i{bits} }} %half, i{bits} %mod, 1
  ret {{ i{bits}, i{bits} }} %both
}}
"""

# A helper's name has one of these letters for the width of its operands.
_MODES = {32: "s", 64: "d", 128: "t"}


def _helpers(bits: int) -> Iterator[str]:
    width = {"bits": bits, "top": bits - 1, "mode": _MODES[bits]}
    yield _MULTIPLY.format(**width)
    for name, op in (("ashl", "shl"), ("lshr", "lshr"), ("ashr", "ashr")):
        yield _SHIFT.format(name=name, op=op, **width)
    for name, sign in (("div", "%b.sign"), ("mod", "0")):
        yield _DIVIDE.format(name=name, other_sign=sign, **width)


def _arm_helpers() -> Iterator[str]:
    yield from _helpers(32)
    for bits, letter in ((32, "i"), (64, "l")):
        for sign in ("", "u"):
            yield _DIVIDE_WITH_REMAINDER.format(name=sign + letter, sign=sign, bits=bits, mode=_MODES[bits])
    for name, helper in (("idiv", "divsi3"), ("uidiv", "udivsi3")):
        yield _RENAMED.format(name=name, helper=helper, bits=32, second=32)
    for name, helper in (("llsl", "ashldi3"), ("llsr", "lshrdi3"), ("lasr", "ashrdi3")):
        yield _RENAMED.format(name=name, helper=helper, bits=64, second=32)
    yield _RENAMED.format(name="lmul", helper="muldi3", bits=64, second=64)


def runtime_module(dialect: Dialect, linux: LinuxStartUp | None, pages_address: int = 0) -> str:
    """With `linux`, the program is a process that reads its jobs from standard input.

    Otherwise blocks of memory are moved only if the machine has mapped pages for them, at `pages_address`.
    """

    def pointer(pointee: str) -> str:
        return pointer_to(pointee, dialect)

    byte_pointer = pointer("i8")
    parts = [
        _RUN.format(
            bytes=byte_pointer,
            slot=pointer(byte_pointer),
            table=pointer(f"[0 x {byte_pointer}]"),
            pairs=pointer(f"[2 x {byte_pointer}]"),
            caller=pointer(f"void ({byte_pointer}, {byte_pointer})"),
        ),
        *_helpers(128),
    ]
    all_pages = 2 * GUARDED_PAGES * PAGE_BYTES
    own_pages = f"bitcast ({pointer(f'[{all_pages} x i8]')} @pages to {byte_pointer})"
    pages = own_pages if linux else f"inttoptr (i64 {pages_address} to {byte_pointer})"
    paging = {"pages": pages, "all_pages": all_pages, "page": PAGE_BYTES, "pair": 2 * PAGE_BYTES}
    moves = _MOVE if linux or pages_address else _STAY
    parts.append(moves.format(bytes=byte_pointer, word=pointer("i64"), **paging))
    if linux and linux.word_bits == 32:
        parts += _helpers(64)
    if linux and linux.arm_helpers:
        parts += _arm_helpers()
    if linux:
        lines = (".text", ".globl _start, syscall3", *linux.assembly.split("; "))
        parts.append(as_module(lines))
        parts.append(
            _SERVE.format(
                bytes=byte_pointer,
                field=pointer("i32"),
                word=f"i{linux.word_bits}",
                widen="bitcast" if linux.word_bits == 32 else "zext",
                header=pointer("[3 x i32]"),
                buffer=pointer(f"[{BUFFER_BYTES} x i8]"),
                size=BUFFER_BYTES,
                read=linux.read,
                write=linux.write,
                exit=linux.exit,
                mprotect=linux.mprotect,
                **paging,
            )
        )
    return "\n".join(parts)
