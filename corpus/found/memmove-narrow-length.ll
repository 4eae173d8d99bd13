; upstream: none known
; shape: trap | bulk | odd lanes | size 1
; kind: miscompile
; target: s390x
; flags: -mtriple=s390x-linux-gnu -mcpu=z13 -O2
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: i1 false, ptr to [0 x i8] zeroinitializer at 0x10000000001, ptr to [0 x i8] zeroinitializer at 0x20000000001
; expect: void
; got: SIGSEGV when the compiled code runs
define void @f(i1 %a0, ptr %a1, ptr %a2) {
  call void @llvm.memmove.p0.p0.i1(ptr %a1, ptr %a2, i1 %a0, i1 false)
  ret void
}

declare void @llvm.memmove.p0.p0.i1(ptr, ptr, i1, i1)
