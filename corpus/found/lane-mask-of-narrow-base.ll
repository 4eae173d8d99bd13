; upstream: none known
; shape: wrong value | get.active.lane.mask | odd lanes | size 1
; kind: miscompile
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: i1 false, i1 true
; expect: <4 x i1> <i1 true, i1 false, i1 false, i1 false>
; got: <4 x i1> <i1 true, i1 false, i1 true, i1 false>
define <4 x i1> @f(i1 %a0, i1 %a1) {
  %v0 = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i1(i1 %a0, i1 %a1)
  ret <4 x i1> %v0
}

declare <4 x i1> @llvm.get.active.lane.mask.v4i1.i1(i1, i1)
