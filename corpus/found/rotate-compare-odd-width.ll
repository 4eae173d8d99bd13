; upstream: llvm/llvm-project#223262
; shape: instcombine | wrong value | funnel icmp | size 3
; cause: llvm::InstCombinerImpl::foldICmpEquality+4081+9520 | wrong value
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 17 18 19 20 21 22
; good: 10 11 12 13 14 15 16
; input: i3 -1, i3 2, i3 2, i3 1
; expect: i1 true
; got: i1 false
define i1 @f(i3 %a0, i3 %a1, i3 %a2, i3 %a3) {
  %v0 = call i3 @llvm.fshl.i3(i3 %a2, i3 %a2, i3 %a3)
  %v1 = call i3 @llvm.fshl.i3(i3 %a1, i3 %a1, i3 %a0)
  %v2 = icmp eq i3 %v0, %v1
  ret i1 %v2
}

declare i3 @llvm.fshl.i3(i3, i3, i3)
