; upstream: none known
; shape: signal | add | odd lanes | size 1
; kind: crash
; target: ppc64le
; flags: -mtriple=powerpc64le-linux-gnu -O2 -mcpu=pwr10
; bad: 12 13 14 15 16 17 18 19 20 21 22
; good: 10 11
define <341 x i1> @f(<341 x i1> %a0, <341 x i1> %a1) {
  %v0 = add <341 x i1> %a1, %a0
  ret <341 x i1> %v0
}
