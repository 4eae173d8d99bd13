; upstream: llvm/llvm-project#201241
; shape: vector-combine | invalid IR | order shufflevector | vector | size 3
; cause: VectorCombine::foldShuffleOfIntrinsics | invalid IR
; kind: crash
; target: opt
; flags: -passes=vector-combine
; bad: 20 21 22
; good: 19
define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1, <2 x i1> %a2, <2 x i1> %a3) {
  %v0 = call <2 x i8> @llvm.ucmp.v2i8.v2i8(<2 x i8> %a0, <2 x i8> %a1)
  %v1 = call <2 x i8> @llvm.ucmp.v2i8.v2i1(<2 x i1> %a2, <2 x i1> %a3)
  %v2 = shufflevector <2 x i8> %v0, <2 x i8> %v1, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %v2
}

declare <2 x i8> @llvm.ucmp.v2i8.v2i8(<2 x i8>, <2 x i8>)
declare <2 x i8> @llvm.ucmp.v2i8.v2i1(<2 x i1>, <2 x i1>)
