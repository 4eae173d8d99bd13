; upstream: none known
; shape: wrong value | extend | odd lanes | size 1
; kind: miscompile
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2
; bad: 10 18 19 20 21 22
; good: 11 12 13 14 15 16 17
; input: <4 x i1> <i1 false, i1 false, i1 false, i1 true>
; expect: <4 x i33> <i33 0, i33 0, i33 0, i33 1>
; got: <4 x i33> <i33 0, i33 0, i33 -4294967296, i33 1>
define <4 x i33> @f(<4 x i1> %a0) {
  %v0 = zext <4 x i1> %a0 to <4 x i33>
  ret <4 x i33> %v0
}
