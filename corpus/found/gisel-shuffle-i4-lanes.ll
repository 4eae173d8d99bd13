; upstream: none known
; shape: does not finish | shufflevector | size 1
; kind: hang
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O0
; bad: 19 20 21 22
; good: 10 11 12 13 14 15 16 17 18
define <16 x i4> @f(<2 x i4> %a0) {
  %v0 = shufflevector <2 x i4> %a0, <2 x i4> poison, <16 x i32> <i32 0, i32 1, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 1, i32 0, i32 1, i32 0, i32 1, i32 0, i32 1, i32 0>
  ret <16 x i4> %v0
}
