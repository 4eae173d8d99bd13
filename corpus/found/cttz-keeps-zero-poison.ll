; upstream: llvm/llvm-project#202388
; shape: instcombine | new poison | add count icmp logic select | flag | zero_poison | size 7
; cause: llvm::InstCombinerImpl::foldSelectInstWithICmp+9836 | flag
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 17 18 19 20 21 22
; good: 10 11 12 13 14 15 16
; input: i8 0
; expect: i8 8
; got: i8 poison
define i8 @f(i8 %a0) {
  %v0 = sub i8 0, %a0
  %v1 = and i8 %a0, %v0
  %v2 = call i8 @llvm.ctlz.i8(i8 %v1, i1 true)
  call void @use.i8(i8 %v2)
  %v3 = sub i8 7, %v2
  %v4 = icmp ne i8 %a0, 0
  %v5 = select i1 %v4, i8 %v3, i8 8
  ret i8 %v5
}

declare i8 @llvm.ctlz.i8(i8, i1)
declare void @use.i8(i8)
