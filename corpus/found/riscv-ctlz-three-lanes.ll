; upstream: none known
; shape: wrong value | count | flag | zero_poison | odd lanes | size 1
; kind: miscompile
; target: riscv64
; flags: -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -target-abi=lp64d -O2
; bad: 19 20 21 22
; good: 13 14 15 16 17 18
; input: <3 x i4> <i4 0, i4 0, i4 1>
; expect: <3 x i4> <i4 poison, i4 poison, i4 3>
; got: <3 x i4> <i4 6, i4 6, i4 -5>
define <3 x i4> @f(<3 x i4> %a0) {
  %v0 = call <3 x i4> @llvm.ctlz.v3i4(<3 x i4> %a0, i1 true)
  ret <3 x i4> %v0
}

declare <3 x i4> @llvm.ctlz.v3i4(<3 x i4>, i1)
