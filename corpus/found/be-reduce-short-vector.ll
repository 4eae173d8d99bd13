; upstream: none known
; shape: wrong value | reduce shufflevector | vector | size 2
; kind: miscompile
; target: aarch64-be
; flags: -mtriple=aarch64_be-linux-gnu -O2
; bad: 20 21 22
; good: 15
; input: <8 x i8> <i8 1, i8 1, i8 -1, i8 1, i8 0, i8 1, i8 1, i8 -1>
; expect: i8 1
; got: i8 0
define i8 @f(<8 x i8> %a0) {
  %v0 = shufflevector <8 x i8> %a0, <8 x i8> poison, <2 x i32> <i32 0, i32 1>
  %v1 = call i8 @llvm.vector.reduce.and.v2i8(<2 x i8> %v0)
  ret i8 %v1
}

declare i8 @llvm.vector.reduce.and.v2i8(<2 x i8>)
