; upstream: llvm/llvm-project#86261
; shape: instcombine | new poison | alloca load store | size 3
; cause: llvm::InstCombinerImpl::visitAllocSite+4375+4384 | new poison
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 21 22
; good: 10 11 12 13 14 15 16 17 18 19 20
; input: ptr to i8 poison at 0x10000000001
; expect: ptr to i8 undef
; got: ptr to i8 poison
define void @f(ptr %a0) {
  %v0 = alloca [2 x i8], align 1
  %v1 = load i8, ptr %v0, align 1
  store i8 %v1, ptr %a0, align 1
  ret void
}
