; upstream: llvm/llvm-project#210605
; shape: instcombine | new poison | funnel | vector | size 1
; cause: llvm::InstCombinerImpl::visitCallInst+22590 | new poison
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: <2 x i8> <i8 -1, i8 0>
; expect: <2 x i8> <i8 0, i8 0>
; got: <2 x i8> <i8 poison, i8 0>
define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> zeroinitializer, <2 x i8> %a0, <2 x i8> <i8 0, i8 1>)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
