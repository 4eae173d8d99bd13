# A ROM for Bochs that runs one static Linux program on a list of jobs, in ring 3.
# bochs.py defines the names in capitals that are not defined here, and lays out the memory that they point to.

        .set KERNEL_CODE, 0x08
        .set USER_DATA, 0x1b
        .set CODE_32, 0x28
        .set TASK, 0x30
        .set APIC, 0xfee00000
        .set TIMER_COUNT, APIC + 0x380

        .text
rom:
        .code16
real_mode:
        lgdtl %cs:(gdt_pointer - rom)
        movl $0x33, %eax                        # PE, MP, ET, NE
        movl %eax, %cr0
        ljmpl $CODE_32, $(ROM + (protected_mode - rom))

        .code32
protected_mode:
        movl $(KERNEL_CODE + 8), %eax
        movl %eax, %ds
        movl %eax, %es
        movl %eax, %ss
# Bochs 2.7 gives out its memory in the order of first use, but loads an image as if that were the order of addresses.
        movl $IMAGE, %esi
1:      movl (%esi), %eax
        addl $4096, %esi
        cmpl IMAGE_END, %esi
        jb 1b

        movl $0x40620, %eax                     # PAE, OSFXSR, OSXMMEXCPT, OSXSAVE
        movl %eax, %cr4
        movl $TOP_TABLE, %eax
        movl %eax, %cr3
        xorl %edx, %edx
        xorl %ecx, %ecx
        movl $0xe7, %eax                        # The state of x87, SSE, AVX and AVX-512
        xsetbv
        movl $0xc0000080, %ecx                  # EFER
        movl $0x901, %eax                       # SCE, LME, NXE
        wrmsr
        movl $0xc0000082, %ecx                  # LSTAR
        movl $(ROM + (system_call - rom)), %eax
        wrmsr
        movl $0xc0000084, %ecx                  # FMASK
        movl $0x600, %eax                       # IF, DF
        wrmsr
        movl $0xc0000081, %ecx                  # STAR
        movl $((USER_DATA - 8) << 16 | KERNEL_CODE), %edx
        wrmsr
        movl $0x1ff, APIC + 0xf0                # Turn the local APIC on.
        movl $0xb, APIC + 0x3e0                 # Its timer counts each instruction,
        movl $TIMER, APIC + 0x320               # and interrupts once.
        lidtl ROM + (idt_pointer - rom)
        movl $0x80010033, %eax                  # PG and WP too
        movl %eax, %cr0
        ljmpl $KERNEL_CODE, $(ROM + (long_mode - rom))

        .code64
long_mode:
        movl $TASK, %eax
        ltr %ax

start_program:
        movl $KERNEL_STACK, %esp
        fninit
        ldmxcsr default_mxcsr(%rip)
        call start_timer
        movl ENTRY, %ecx
        movl $USER_STACK, %esp
        movl $0x202, %r11d                      # IF
        sysretq

start_timer:
        movl SLOT, %eax
        movl SLOT_STEPS(%rax), %eax
        movl $TIMER_COUNT, %ecx
        movl %eax, (%rcx)
        ret

# Copies %rdx bytes from %rsi to %rdi.
copy:
        movq %rdx, %rcx
        shrq $3, %rcx
        rep movsq
        movl %edx, %ecx
        andl $7, %ecx
        rep movsb
        ret

# Gives the current job the status in %eax, and goes on to the next. A slot of size 0 ends the list.
end_job:
        movl SLOT, %ecx
        movl %eax, SLOT_STATUS(%rcx)
        addl SLOT_SIZE(%rcx), %ecx
        movl %ecx, SLOT
        movl $0, CONSUMED
        cmpl $0, SLOT_SIZE(%rcx)
        je stop
        ret

system_call:
        movq %rsp, SAVED_STACK
        movl $KERNEL_STACK, %esp
        pushq %rcx
        pushq %rsi
        pushq %rdi
        cmpl $0, %eax
        je read
        cmpl $1, %eax
        je write
        cmpl $10, %eax
        je mprotect
        movl $EXITED, %eax
        jmp trap

read:
        movq %rsi, %rdi
        movl SLOT, %esi
        addl CONSUMED, %esi
        addl $SLOT_JOB, %esi
        addl %edx, CONSUMED
        call copy
        call start_timer
        movq %rdx, %rax
        jmp return

# The records go back to where they came from.
write:
        movl SLOT, %edi
        addl $SLOT_RECORDS, %edi
        call copy
        movl $RETURNED, %eax
        call end_job
        call start_timer
        movq %rdx, %rax
        jmp return

# The harness only ever takes all access away.
mprotect:
        shrq $12, %rdi
        shrq $12, %rsi
1:      movq $0, PAGE_TABLE(,%rdi,8)
        incq %rdi
        decq %rsi
        jg 1b
        movq %cr3, %rax
        movq %rax, %cr3
        xorl %eax, %eax

return:
        popq %rdi
        popq %rsi
        popq %rcx
        movq SAVED_STACK, %rsp
        sysretq

# Each vector has 16 bytes here. Its number becomes the job's status.
        .balign 16
vectors:
        .set vector, 0
        .rept TIMER + 1
        movl $vector, %eax
        jmp trap
        .balign 16
        .set vector, vector + 1
        .endr

# Endless code is costly, and the caller may want no more answers after it. So the timer ends the whole run.
trap:
        movl $KERNEL_STACK, %esp
        call end_job
        cmpl $TIMER, %eax
        jne start_program

# This instruction hands control to the debugger of Bochs, which saves the slots.
stop:
        xchgw %bx, %bx
        jmp stop

        .balign 16
gdt:
        .quad 0
        .quad 0x00af9b000000ffff                # KERNEL_CODE
        .quad 0x00cf93000000ffff                # Its data
        .quad 0x00cff3000000ffff                # USER_DATA
        .quad 0x00affb000000ffff                # Its code
        .quad 0x00cf9b000000ffff                # CODE_32
        .word 103, task - rom, 0x89ff, 0xff00   # TASK
        .quad 0
idt:
        .set vector, 0
        .rept TIMER + 1
        .word vectors - rom + 16 * vector, KERNEL_CODE
        .if vector == 3                         # Ring 3 may use int3.
        .word 0xee00
        .else
        .word 0x8e00
        .endif
        .word ROM >> 16
        .quad 0
        .set vector, vector + 1
        .endr
task:
        .long 0
        .quad KERNEL_STACK
        .fill 90
        .word 104                               # No port is open to ring 3.
gdt_pointer:
        .word idt - gdt - 1
        .long ROM + (gdt - rom)
idt_pointer:
        .word task - idt - 1
        .long ROM + (idt - rom)
default_mxcsr:
        .long 0x1f80

# The CPU starts here. The ROM also shows at the end of the first mebibyte.
        .org 0xfff0
        .code16
        ljmpw $0xf000, $(real_mode - rom)
        .org 0x10000
