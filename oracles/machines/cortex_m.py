"""Run a program on a Cortex-M55 board in qemu-system-arm, since qemu-user before 8.2 cannot start an M-profile CPU.

Semihosting stands in for Linux's system calls, so the program reads and writes its jobs as any other does. The board
has no guarded pages.
"""

from oracles.machines.qemu import Qemu

# The program lies in the board's large memory. Its start-up code follows the rest, at an address that qemu is told.
_BASE, _BOOT = 0x6000_0000, 0x6020_0000
_BOARD = (
    "-M mps3-an547 -display none -monitor none -serial none -nic none -semihosting"
    f" -device loader,addr={_BOOT + 1:#x},cpu-num=0 -kernel"
)
QEMU = Qemu("qemu-system-arm", "cortex-m55", options=tuple(_BOARD.split()), debian_package="qemu-system-arm")
MACHINE = QEMU.machine(f"--image-base={_BASE:#x}", f"--section-start=.boot={_BOOT:#x}")

# These are the numbers of semihosting calls. The last only asks for `errno`.
READ, WRITE, EXIT, NO_OPERATION = 0x06, 0x05, 0x20, 0x13

_STACK_TOP = 0x2008_0000
# It sets the stack and the table of handlers, turns the vector unit on, and opens the console for reading as handle 1
# and for writing as handle 2.
_START = (
    f".thumb_func; _start: ldr r0, ={_STACK_TOP}; mov sp, r0; ldr r0, =0xe000ed08; ldr r1, =handlers; str r1, [r0];"
    " ldr r0, =0xe000ed88; mov r1, #0xf00000; str r1, [r0]; dsb; isb;"
    " mov r1, #0; bl open; mov r1, #4; bl open; bl serve;"
    " .thumb_func; open: ldr r0, =console; mov r2, #3; push {r0, r1, r2, lr}; mov r0, #1; mov r1, sp; bkpt 0xab;"
    " pop {r0, r1, r2, pc}"
)
# A read or a write answers with the bytes that are left over.
_CALL = (
    f".thumb_func; syscall3: cmp r3, #{EXIT}; beq stop; add r0, #1; push {{r0, r1, r2, lr}}; mov r0, r3; mov r1, sp;"
    " bkpt 0xab; pop {r1, r2, r3, lr}; sub r0, r3, r0; bx lr"
)
# A fault ends qemu with the status that a shell gives for SIGILL, if the instruction is undefined, or else SIGSEGV.
_FAULT = (
    ".thumb_func; fault: ldr r0, =0xe000ed28; ldr r0, [r0]; tst r0, #0x90000; ite ne; movne r0, #132; moveq r0, #139;"
    f" stop: ldr r1, ={_STACK_TOP}; mov sp, r1; mov r1, r0; ldr r0, =0x20026; push {{r0, r1}}; mov r0, #{EXIT};"
    ' mov r1, sp; bkpt 0xab; .ltorg; console: .asciz ":tt"'
)
_HANDLERS = ".balign 1024; handlers: .word 0, 0, fault, fault"
START_UP = "; ".join(('.syntax unified; .thumb; .section .boot, "ax"', _START, _CALL, _FAULT, _HANDLERS, ".text"))
