; upstream: none known
; shape: Do not know how to promote this operator! | vp.lrint | odd lanes | size 1
; kind: crash
; target: riscv64
; flags: -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -target-abi=lp64d -O2
; bad: 19 20 21 22
; good:
define <2 x i2> @f(<2 x float> %a0, i32 %a1, <2 x i1> %a2) {
  %v0 = call <2 x i2> @llvm.vp.lrint.v2i2.v2f32(<2 x float> %a0, <2 x i1> %a2, i32 %a1)
  ret <2 x i2> %v0
}

declare <2 x i2> @llvm.vp.lrint.v2i2.v2f32(<2 x float>, <2 x i1>, i32)
