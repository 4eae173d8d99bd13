; upstream: none known
; shape: Do not know how to promote this operator! | vp.reverse | odd lanes | size 1
; kind: crash
; target: riscv64
; flags: -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -target-abi=lp64d -O2
; bad: 18 19 20 21 22
; good:
define <2 x i2> @f(<2 x i1> %a0, <2 x i2> %a1, i32 %a2) {
  %v0 = call <2 x i2> @llvm.experimental.vp.reverse.v2i2(<2 x i2> %a1, <2 x i1> %a0, i32 %a2)
  ret <2 x i2> %v0
}

declare <2 x i2> @llvm.experimental.vp.reverse.v2i2(<2 x i2>, <2 x i1>, i32)
