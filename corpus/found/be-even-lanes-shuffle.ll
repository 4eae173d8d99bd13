; upstream: none known
; shape: wrong value | shufflevector | <4 x i32> | size 1
; kind: miscompile
; target: aarch64-be
; flags: -mtriple=aarch64_be-linux-gnu -O2
; bad: 15 20 21 22
; good:
; input: <4 x i32> <i32 2, i32 0, i32 0, i32 0>
; expect: <4 x i32> <i32 2, i32 0, i32 poison, i32 poison>
; got: <4 x i32> <i32 0, i32 0, i32 0, i32 0>
define <4 x i32> @f(<4 x i32> %a0) {
  %v0 = shufflevector <4 x i32> %a0, <4 x i32> poison, <4 x i32> <i32 0, i32 2, i32 poison, i32 poison>
  ret <4 x i32> %v0
}
