; upstream: none known
; shape: Do not know how to widen the result of this operator! | vp.is.fpclass | irregular vector | size 1
; kind: crash
; target: riscv64
; flags: -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -target-abi=lp64d -O2
; bad: 18 19 20 21 22
; good:
define <3 x i1> @f(<3 x i1> %a0, <3 x float> %a1, i32 %a2) {
  %v0 = call <3 x i1> @llvm.vp.is.fpclass.v3f32(<3 x float> %a1, i32 0, <3 x i1> %a0, i32 %a2)
  ret <3 x i1> %v0
}

declare <3 x i1> @llvm.vp.is.fpclass.v3f32(<3 x float>, i32, <3 x i1>, i32)
