; upstream: none known
; shape: wrong value | extend shift | vector | size 2
; kind: miscompile
; target: aarch64-gisel
; flags: -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=0
; bad: 20 21 22
; good: 10 11 12 13 14 15 16 17 18 19
; input: <2 x i1> <i1 false, i1 false>
; expect: <2 x i8> <i8 0, i8 poison>
; got: <2 x i8> <i8 -2, i8 -2>
define <2 x i8> @f(<2 x i1> %a0) {
  %v0 = zext <2 x i1> %a0 to <2 x i8>
  %v1 = lshr <2 x i8> %v0, <i8 1, i8 8>
  ret <2 x i8> %v1
}
