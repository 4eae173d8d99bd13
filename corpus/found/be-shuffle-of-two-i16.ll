; upstream: none known
; shape: wrong value | shufflevector | <8 x i16> | size 1
; kind: miscompile
; target: aarch64-be
; flags: -mtriple=aarch64_be-linux-gnu -O2
; bad: 18 19 20 21 22
; good:
; input: <2 x i16> <i16 0, i16 0>
; expect: <8 x i16> <i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0>
; got: <8 x i16> <i16 -1, i16 -1, i16 -1, i16 -1, i16 -1, i16 -1, i16 -1, i16 -1>
define <8 x i16> @f(<2 x i16> %a0) {
  %v0 = shufflevector <2 x i16> %a0, <2 x i16> poison, <8 x i32> <i32 0, i32 1, i32 0, i32 1, i32 1, i32 1, i32 0, i32 1>
  ret <8 x i16> %v0
}
