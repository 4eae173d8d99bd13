; upstream: none known
; shape: wrong value | trunc | odd lanes | size 1
; kind: miscompile
; target: aarch64-gisel
; flags: -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=0
; bad: 20 21 22
; good: 10 11 12 13 14 15 16 17 18 19
; input: <2 x i130> <i130 0, i130 0>
; expect: <2 x i1> <i1 false, i1 false>
; got: <2 x i1> <i1 false, i1 true>
define <2 x i1> @f(<2 x i130> %a0) {
  %v0 = trunc <2 x i130> %a0 to <2 x i1>
  ret <2 x i1> %v0
}
