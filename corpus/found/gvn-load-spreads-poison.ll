; upstream: llvm/llvm-project#209935
; shape: gvn | new poison | icmp load shufflevector | vector | size 4
; cause: llvm::GVNPass::processLoad | new poison
; kind: miscompile
; target: opt
; flags: -passes=gvn
; bad: 12 13 14 15 16 17 18 19 20 21 22
; good: 10 11
; input: ptr to <4 x i8> <i8 1, i8 poison, i8 1, i8 -1>
; expect: <2 x i1> <i1 true, i1 poison>
; got: <2 x i1> <i1 poison, i1 poison>
define <2 x i1> @f(ptr %a0) {
  %v0 = load <4 x i8>, ptr %a0, align 1
  %v1 = shufflevector <4 x i8> %v0, <4 x i8> poison, <2 x i32> <i32 0, i32 1>
  %v2 = load <2 x i8>, ptr %a0, align 1
  %v3 = icmp eq <2 x i8> %v2, %v1
  ret <2 x i1> %v3
}
