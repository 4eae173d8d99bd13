; upstream: none known
; shape: Do not know how to scalarize the result of this operator! | vp.round | vector of half | size 1
; kind: crash
; target: riscv64
; flags: -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -target-abi=lp64d -O2
; bad: 16 17 18 19 20 21 22
; good:
define <2 x half> @f(<2 x half> %a0, i32 %a1, <2 x i1> %a2) {
  %v0 = call <2 x half> @llvm.vp.round.v2f16(<2 x half> %a0, <2 x i1> %a2, i32 %a1)
  ret <2 x half> %v0
}

declare <2 x half> @llvm.vp.round.v2f16(<2 x half>, <2 x i1>, i32)
