; upstream: none known
; shape: wrong value | overflow | <4 x i64> | size 2
; kind: miscompile
; target: aarch64-gisel
; flags: -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=0
; bad: 21 22
; good: 10 11 12 13 14 15 16 17 18 19 20
; input: <4 x i64> <i64 4, i64 2, i64 8, i64 4>, <4 x i64> <i64 0, i64 2, i64 2, i64 1>
; expect: <4 x i1> <i1 false, i1 false, i1 false, i1 false>
; got: <4 x i1> <i1 false, i1 true, i1 true, i1 true>
define <4 x i1> @f(<4 x i64> %a0, <4 x i64> %a1) {
  %v0 = call { <4 x i64>, <4 x i1> } @llvm.smul.with.overflow.v4i64(<4 x i64> %a1, <4 x i64> %a0)
  %v1 = extractvalue { <4 x i64>, <4 x i1> } %v0, 1
  ret <4 x i1> %v1
}

declare { <4 x i64>, <4 x i1> } @llvm.smul.with.overflow.v4i64(<4 x i64>, <4 x i64>)
