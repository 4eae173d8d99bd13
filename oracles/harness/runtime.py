"""IR for what every linked program needs: the loop over records, and the compiler's helpers."""

from oracles.harness.callers import pointer_to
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
declare i64 @syscall3(i64, {bytes}, i64, i64)
define void @serve() nounwind {{
entry:
  %header = bitcast {header} @header to {bytes}
  %begin = bitcast {buffer} @buffer to {bytes}
  %at0 = getelementptr [3 x i32], {header} @header, i32 0, i32 0
  %at1 = getelementptr [3 x i32], {header} @header, i32 0, i32 1
  %at2 = getelementptr [3 x i32], {header} @header, i32 0, i32 2
  br label %wait
wait:
  %got = call i64 @syscall3(i64 0, {bytes} %header, i64 12, i64 {read})
  switch i64 %got, label %exit [ i64 12, label %job ]
job:
  %case = load i32, {word} %at0
  %stride = load i32, {word} %at1
  %size = load i32, {word} %at2
  %end = getelementptr i8, {bytes} %begin, i32 %size
  %length = zext i32 %size to i64
  call i64 @syscall3(i64 0, {bytes} %begin, i64 %length, i64 {read})
  call void @run(i32 %case, {bytes} %begin, {bytes} %end, i32 %stride)
  call i64 @syscall3(i64 1, {bytes} %begin, i64 %length, i64 {write})
  br label %wait
exit:
  call i64 @syscall3(i64 0, {bytes} null, i64 0, i64 {exit})
  unreachable
}}
"""

# The helpers go a bit at a time, since anything quicker would be compiled into a call to itself.
_SHIFT = """
define i128 @__{name}ti3(i128 %a, i32 %amount) nounwind {{
entry:
  %steps = and i32 %amount, 127
  br label %loop
loop:
  %value = phi i128 [ %a, %entry ], [ %moved, %loop ]
  %left = phi i32 [ %steps, %entry ], [ %fewer, %loop ]
  %moved = {op} i128 %value, 1
  %fewer = add i32 %left, -1
  %done = icmp eq i32 %left, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i128 %value
}}
"""

_MULTIPLY = """
define i128 @__multi3(i128 %a, i128 %b) nounwind {
entry:
  br label %loop
loop:
  %sum = phi i128 [ 0, %entry ], [ %total, %loop ]
  %term = phi i128 [ %a, %entry ], [ %doubled, %loop ]
  %bits = phi i128 [ %b, %entry ], [ %rest, %loop ]
  %odd = trunc i128 %bits to i1
  %added = add i128 %sum, %term
  %total = select i1 %odd, i128 %added, i128 %sum
  %doubled = shl i128 %term, 1
  %rest = lshr i128 %bits, 1
  %done = icmp eq i128 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i128 %total
}
"""

_DIVIDE = """
define i128 @__u{name}ti3(i128 %a, i128 %b) nounwind noinline {{
entry:
  br label %loop
loop:
  %bits = phi i128 [ %a, %entry ], [ %div, %loop ]
  %rest = phi i128 [ 0, %entry ], [ %mod, %loop ]
  %left = phi i32 [ 128, %entry ], [ %fewer, %loop ]
  %carry = icmp slt i128 %rest, 0
  %top = lshr i128 %bits, 127
  %room = shl i128 %rest, 1
  %grown = or i128 %room, %top
  %enough = icmp uge i128 %grown, %b
  %fits = or i1 %enough, %carry
  %less = sub i128 %grown, %b
  %mod = select i1 %fits, i128 %less, i128 %grown
  %digit = zext i1 %fits to i128
  %moved = shl i128 %bits, 1
  %div = or i128 %moved, %digit
  %fewer = add i32 %left, -1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i128 %{name}
}}
define i128 @__{name}ti3(i128 %a, i128 %b) nounwind {{
  %a.sign = ashr i128 %a, 127
  %b.sign = ashr i128 %b, 127
  %a.flipped = xor i128 %a, %a.sign
  %b.flipped = xor i128 %b, %b.sign
  %a.size = sub i128 %a.flipped, %a.sign
  %b.size = sub i128 %b.flipped, %b.sign
  %size = call i128 @__u{name}ti3(i128 %a.size, i128 %b.size)
  %sign = xor i128 %a.sign, {other_sign}
  %flipped = xor i128 %size, %sign
  %result = sub i128 %flipped, %sign
  ret i128 %result
}}
"""


def runtime_module(dialect: Dialect, linux: LinuxStartUp | None) -> str:
    """With `linux`, the program is a process that reads its jobs from standard input."""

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
        _MULTIPLY,
        *(_SHIFT.format(name=name, op=op) for name, op in (("ashl", "shl"), ("lshr", "lshr"), ("ashr", "ashr"))),
        *(_DIVIDE.format(name=name, other_sign=sign) for name, sign in (("div", "%b.sign"), ("mod", "0"))),
    ]
    if linux:
        lines = (".text", ".globl _start, syscall3", *linux.assembly.split("; "))
        parts += [f'module asm "{line}"' for line in lines]
        parts.append(
            _SERVE.format(
                bytes=byte_pointer,
                word=pointer("i32"),
                header=pointer("[3 x i32]"),
                buffer=pointer(f"[{BUFFER_BYTES} x i8]"),
                size=BUFFER_BYTES,
                read=linux.read,
                write=linux.write,
                exit=linux.exit,
            )
        )
    return "\n".join(parts)
