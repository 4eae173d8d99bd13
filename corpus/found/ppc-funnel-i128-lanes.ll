; upstream: none known
; shape: signal | funnel | vector of odd width | size 1
; kind: crash
; target: ppc64le
; flags: -mtriple=powerpc64le-linux-gnu -O2
; bad: 12 13 14 15 18 19 20 21 22
; good: 10 11
define <2 x i128> @f(<2 x i128> %a0, <2 x i128> %a1) {
  %v0 = call <2 x i128> @llvm.fshl.v2i128(<2 x i128> %a0, <2 x i128> %a0, <2 x i128> %a1)
  ret <2 x i128> %v0
}

declare <2 x i128> @llvm.fshl.v2i128(<2 x i128>, <2 x i128>, <2 x i128>)
