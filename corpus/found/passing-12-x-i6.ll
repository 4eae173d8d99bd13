; upstream: none known
; shape: wrong value | passing | odd lanes | size 0
; kind: miscompile
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: <12 x i6> <i6 12, i6 1, i6 1, i6 -2, i6 22, i6 2, i6 5, i6 1, i6 0, i6 31, i6 1, i6 1>
; expect: <12 x i6> <i6 12, i6 1, i6 1, i6 -2, i6 22, i6 2, i6 5, i6 1, i6 0, i6 31, i6 1, i6 1>
; got: <12 x i6> <i6 12, i6 12, i6 12, i6 12, i6 12, i6 12, i6 12, i6 12, i6 12, i6 12, i6 12, i6 12>
define <12 x i6> @f(<12 x i6> %a0) {
  ret <12 x i6> %a0
}
