; upstream: none known
; shape: wrong value | add extend mul | vector | size 4
; kind: miscompile
; target: aarch64-be
; flags: -mtriple=aarch64_be-linux-gnu -O2
; bad: 18 19 20 21 22
; good:
; input: <4 x i8> <i8 0, i8 0, i8 -1, i8 0>, <4 x i8> <i8 -1, i8 -1, i8 -1, i8 0>
; expect: <4 x i64> <i64 0, i64 0, i64 65280, i64 0>
; got: <4 x i64> <i64 0, i64 0, i64 0, i64 0>
define <4 x i64> @f(<4 x i8> %a0, <4 x i8> %a1) {
  %v0 = zext <4 x i8> %a0 to <4 x i64>
  %v1 = zext <4 x i8> %a1 to <4 x i64>
  %v2 = add <4 x i64> %v1, splat (i64 1)
  %v3 = mul <4 x i64> %v0, %v2
  ret <4 x i64> %v3
}
