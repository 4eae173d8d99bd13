; upstream: llvm/llvm-project#187839
; shape: does not finish | count | size 1
; kind: crash
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O0
; bad: 21 22
; good: 10 11 12 13 14 15 16 17 18 19 20
define <2 x i1> @f(<2 x i1> %a0) {
  %v0 = call <2 x i1> @llvm.ctlz.v2i1(<2 x i1> %a0, i1 false)
  ret <2 x i1> %v0
}

declare <2 x i1> @llvm.ctlz.v2i1(<2 x i1>, i1)
