# The library that is preloaded into opt or llc. It writes int3 on the blocks that a request lists, in the
# process's private copy of the code, and logs each one that runs. tracer.py writes the request and reads the log.
# It is assembly so that a faulty build of LLVM cannot miscompile it.

# The request's header, which its breakpoints follow. The log comes after those.
.set DEVICE, 0
.set INODE, 8
.set CODE_START, 16
.set CODE_SIZE, 24
.set COUNT, 32
.set LOG_CAPACITY, 40
.set LOG_LENGTH, 48
.set BREAKPOINTS, 56
# A breakpoint has 8 bytes, and they are sorted by address.
.set ADDRESS, 0
.set HITS_LEFT, 4
.set ORIGINAL, 6
.set ROLE, 7
# With this role it is no breakpoint, and its byte is written in place of the code's.
.set EDIT, 2
# These are Linux's numbers, and the places of two registers in a ucontext_t.
.set SYS_OPEN, 2
.set SYS_CLOSE, 3
.set SYS_STAT, 4
.set SYS_LSEEK, 8
.set SYS_MMAP, 9
.set SYS_MPROTECT, 10
.set SIGTRAP, 5
.set SAVED_RIP, 168
.set SAVED_FLAGS, 176
.set TRAP_FLAG, 8
.set INT3, 0xcc

.section .init_array, "aw", @init_array
.p2align 3
.quad start

.data
.p2align 3
request: .quad 0
log: .quad 0
load_bias: .quad 0
is_armed: .quad 0
# These are the marker that is being stepped over, and where the current function's part of the log begins.
stepping: .quad 0
function_start: .quad 0
# This is a struct sigaction with an empty mask and SA_SIGINFO.
action: .quad on_trap
  .zero 128
  .long 4, 0
  .quad 0
file_status: .zero 144
variable: .asciz "FOLDFUZZ_TRACE"
own_program: .asciz "/proc/self/exe"

.text
start:
  push %rbx
  lea variable(%rip), %rdi
  call getenv@PLT
  test %rax, %rax
  jz .Lstarted
  mov %rax, %rdi
  mov $2, %esi                      # O_RDWR
  mov $SYS_OPEN, %eax
  syscall
  test %eax, %eax
  js .Lstarted
  mov %eax, %ebx
  mov %eax, %edi
  xor %esi, %esi
  mov $2, %edx                      # SEEK_END
  mov $SYS_LSEEK, %eax
  syscall
  xor %edi, %edi
  mov %rax, %rsi
  mov $3, %edx                      # PROT_READ | PROT_WRITE
  mov $1, %r10d                     # MAP_SHARED
  mov %ebx, %r8d
  xor %r9d, %r9d
  mov $SYS_MMAP, %eax
  syscall
  mov %rax, request(%rip)
  mov %ebx, %edi
  mov $SYS_CLOSE, %eax
  syscall
  cmpq $0, request(%rip)
  jl .Lstarted
  lea arm_if_requested(%rip), %rdi
  call dl_iterate_phdr@PLT
.Lstarted:
  pop %rbx
  ret

# This is called for each loaded file. A wrapper script's other processes do not have the requested one.
arm_if_requested:
  mov (%rdi), %r9                   # dlpi_addr
  mov 8(%rdi), %rdi                 # dlpi_name, which is empty for the program itself
  cmpb $0, (%rdi)
  jne .Lnamed
  lea own_program(%rip), %rdi
.Lnamed:
  lea file_status(%rip), %rsi
  mov $SYS_STAT, %eax
  syscall
  test %eax, %eax
  jnz .Lanother_file
  mov request(%rip), %r8
  mov (%rsi), %rax
  cmp DEVICE(%r8), %rax
  jne .Lanother_file
  mov 8(%rsi), %rax
  cmp INODE(%r8), %rax
  jne .Lanother_file
  mov %r9, load_bias(%rip)
  mov CODE_START(%r8), %rdi
  add %r9, %rdi
  mov CODE_SIZE(%r8), %rsi
  mov $7, %edx                      # PROT_READ | PROT_WRITE | PROT_EXEC
  mov $SYS_MPROTECT, %eax
  syscall
  test %eax, %eax
  jnz .Lanother_file
  mov COUNT(%r8), %rcx
  lea BREAKPOINTS(%r8), %rsi
.Larm:
  mov ADDRESS(%rsi), %eax
  movb ORIGINAL(%rsi), %dil
  cmpb $EDIT, ROLE(%rsi)
  je .Lwrite
  movb (%r9,%rax), %dl
  movb %dl, ORIGINAL(%rsi)
  movb $INT3, %dil
.Lwrite:
  movb %dil, (%r9,%rax)
  add $8, %rsi
  dec %rcx
  jnz .Larm
  mov %rsi, log(%rip)
  movq $1, is_armed(%rip)
  push %rax
  mov $SIGTRAP, %edi
  lea action(%rip), %rsi
  xor %edx, %edx
  call __sigaction@PLT
  pop %rax
  mov $1, %eax
  ret
.Lanother_file:
  xor %eax, %eax
  ret

# LLVM installs a handler of its own for SIGTRAP, which would take each breakpoint for a crash.
.globl sigaction
.type sigaction, @function
sigaction:
  cmp $SIGTRAP, %edi
  jne .Lforward
  cmpq $0, is_armed(%rip)
  je .Lforward
  xor %eax, %eax
  ret
.Lforward:
  jmp __sigaction@PLT

on_trap:
  btrq $TRAP_FLAG, SAVED_FLAGS(%rdx)
  jnc .Lbreakpoint
  mov stepping(%rip), %rax          # The marker's instruction has run, so it is armed again.
  movb $INT3, (%rax)
  ret
.Lbreakpoint:
  mov request(%rip), %r8
  mov load_bias(%rip), %r9
  decq SAVED_RIP(%rdx)
  mov SAVED_RIP(%rdx), %rdi
  sub %r9, %rdi
  xor %esi, %esi
  mov COUNT(%r8), %rcx
.Lsearch:                           # This is a binary search, and leaves the breakpoint's index in rax.
  cmp %rcx, %rsi
  jae .Lforeign
  lea (%rsi,%rcx), %rax
  shr %rax
  lea BREAKPOINTS(%r8,%rax,8), %r10
  mov ADDRESS(%r10), %r11d
  cmp %r11, %rdi
  je .Lfound
  cmovb %rax, %rcx
  jb .Lsearch
  lea 1(%rax), %rsi
  jmp .Lsearch
.Lforeign:                          # LLVM itself has trapped, which is a crash.
  ud2
.Lfound:
  add %r9, %rdi
  movb ORIGINAL(%r10), %cl
  movb %cl, (%rdi)
  mov log(%rip), %rsi
  mov LOG_LENGTH(%r8), %rcx
  cmp LOG_CAPACITY(%r8), %rcx
  jae .Lresume
  mov %eax, (%rsi,%rcx,4)
  incq LOG_LENGTH(%r8)
  cmpb $0, ROLE(%r10)               # Of the others, only the marker traps.
  je .Lresume
  mov %rdi, stepping(%rip)
  btsq $TRAP_FLAG, SAVED_FLAGS(%rdx)
  mov function_start(%rip), %r11    # A new function begins, so the last one's blocks are armed again.
  lea 1(%rcx), %rax
  mov %rax, function_start(%rip)
.Lrearm:
  cmp %rcx, %r11
  jae .Lresume
  mov (%rsi,%r11,4), %eax
  inc %r11
  lea BREAKPOINTS(%r8,%rax,8), %r10
  decw HITS_LEFT(%r10)
  jz .Lrearm
  mov ADDRESS(%r10), %eax
  movb $INT3, (%r9,%rax)
  jmp .Lrearm
.Lresume:
  ret
