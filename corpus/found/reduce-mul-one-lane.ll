; upstream: llvm/llvm-project#199401
; shape: instcombine | wrong value | extend reduce | vector | size 2
; cause: llvm::InstCombinerImpl::visitCallInst+40125 | wrong value
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 14 15 16 17 18 19 20 21 22
; good: 10 11 12 13
; input: <1 x i1> <i1 true>
; expect: i8 -1
; got: i8 1
define i8 @f(<1 x i1> %a0) {
  %v0 = sext <1 x i1> %a0 to <1 x i8>
  %v1 = call i8 @llvm.vector.reduce.mul.v1i8(<1 x i8> %v0)
  ret i8 %v1
}

declare i8 @llvm.vector.reduce.mul.v1i8(<1 x i8>)
