; upstream: none known
; shape: Do not know how to scalarize the result of this operator! | add extend | odd length odd width vector | size 3
; kind: crash
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2
; bad: 22
; good: 10 11 12 13 14 15 16 17 18 19 20 21
define <1 x i128> @f(<1 x i1> %a0) {
  %v0 = zext <1 x i1> %a0 to <1 x i128>
  %v1 = zext <1 x i1> %a0 to <1 x i128>
  %v2 = add <1 x i128> %v0, %v1
  ret <1 x i128> %v2
}
