; upstream: none known
; shape: wrong value | funnel | vector of odd width | size 1
; kind: miscompile
; target: ppc64le
; flags: -mtriple=powerpc64le-linux-gnu -O2
; bad: 12 13 14 15 16 17 18 19 20 21 22
; good: 10 11
; input: <2 x i128> <i128 0, i128 1>
; expect: <2 x i128> <i128 0, i128 -170141183460469231731687303715884105728>
; got: <2 x i128> <i128 0, i128 1>
define <2 x i128> @f(<2 x i128> %a0) {
  %v0 = call <2 x i128> @llvm.fshr.v2i128(<2 x i128> %a0, <2 x i128> %a0, <2 x i128> %a0)
  ret <2 x i128> %v0
}

declare <2 x i128> @llvm.fshr.v2i128(<2 x i128>, <2 x i128>, <2 x i128>)
