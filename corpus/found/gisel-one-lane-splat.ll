; upstream: none known
; shape: wrong value | shufflevector trunc | odd length vector | size 2
; kind: miscompile
; target: aarch64-gisel
; flags: -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=0
; bad: 20 21 22
; good: 10 11 12 13 14 15 16 17 18 19
; input: <1 x i32> <i32 1>
; expect: <2 x i1> <i1 true, i1 true>
; got: <2 x i1> <i1 true, i1 false>
define <2 x i1> @f(<1 x i32> %a0) {
  %v0 = trunc <1 x i32> %a0 to <1 x i1>
  %v1 = shufflevector <1 x i1> %v0, <1 x i1> poison, <2 x i32> zeroinitializer
  ret <2 x i1> %v1
}
