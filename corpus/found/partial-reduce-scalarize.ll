; upstream: none known
; shape: Do not know how to scalarize the result of this operator! | vector.partial.reduce.fadd | vector of half | size 1
; kind: crash
; target: s390x
; flags: -mtriple=s390x-linux-gnu -mcpu=z13 -O2
; bad: 22
; good:
define <2 x half> @f(<2 x half> %a0, <2 x half> %a1) {
  %v0 = call <2 x half> @llvm.vector.partial.reduce.fadd.v2f16.v2f16(<2 x half> %a0, <2 x half> %a1)
  ret <2 x half> %v0
}

declare <2 x half> @llvm.vector.partial.reduce.fadd.v2f16.v2f16(<2 x half>, <2 x half>)
