; upstream: none known
; shape: wrong value | vector.interleave3 | vector of bits | size 1
; kind: miscompile
; target: riscv64
; flags: -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -target-abi=lp64d -O2
; bad: 21 22
; good:
; input: <1 x i1> <i1 false>, <1 x i1> <i1 false>, <1 x i1> <i1 false>
; expect: <3 x i1> <i1 false, i1 false, i1 false>
; got: <3 x i1> <i1 false, i1 false, i1 true>
define <3 x i1> @f(<1 x i1> %a0, <1 x i1> %a1, <1 x i1> %a2) {
  %v0 = call <3 x i1> @llvm.vector.interleave3.v3i1(<1 x i1> %a2, <1 x i1> %a0, <1 x i1> %a1)
  ret <3 x i1> %v0
}

declare <3 x i1> @llvm.vector.interleave3.v3i1(<1 x i1>, <1 x i1>, <1 x i1>)
