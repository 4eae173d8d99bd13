; upstream: none known
; shape: wrong value | divide | odd lanes | size 1
; kind: miscompile
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: <1 x i1> <i1 true>
; expect: <1 x i1> <i1 true>
; got: <1 x i1> <i1 false>
define <1 x i1> @f(<1 x i1> %a0) {
  %v0 = udiv <1 x i1> splat (i1 true), %a0
  ret <1 x i1> %v0
}
