; upstream: none known
; shape: wrong value | divide shufflevector | vector | size 3
; kind: miscompile
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2
; bad: 13 14 15 16 17 18 19 20 21 22
; good: 10 11 12
; input: <8 x i16> <i16 0, i16 0, i16 0, i16 0, i16 1, i16 0, i16 0, i16 0>
; expect: <8 x i16> <i16 0, i16 poison, i16 0, i16 0, i16 0, i16 poison, i16 0, i16 0>
; got: <8 x i16> <i16 0, i16 0, i16 0, i16 0, i16 1, i16 0, i16 0, i16 0>
define <8 x i16> @f(<8 x i16> %a0) {
  %v0 = shufflevector <8 x i16> %a0, <8 x i16> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 2, i32 poison, i32 6, i32 7>
  %v1 = udiv <8 x i16> %v0, <i16 1, i16 1, i16 2, i16 1, i16 1, i16 1, i16 1, i16 1>
  %v2 = shufflevector <8 x i16> %v1, <8 x i16> poison, <8 x i32> <i32 2, i32 poison, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  ret <8 x i16> %v2
}
