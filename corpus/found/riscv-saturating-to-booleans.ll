; upstream: none known
; shape: Cannot implicitly convert a scalable size to a fixed-width size in `TypeSize::operator ScalarTy()` | fptosi.sat | odd lanes | size 1
; kind: crash
; target: riscv64
; flags: -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -target-abi=lp64d -O2
; bad: 12 20 21 22
; good: 13 14 15 16 17 18 19
define <2 x i1> @f(<2 x float> %a0) {
  %v0 = call <2 x i1> @llvm.fptosi.sat.v2i1.v2f32(<2 x float> %a0)
  ret <2 x i1> %v0
}

declare <2 x i1> @llvm.fptosi.sat.v2i1.v2f32(<2 x float>)
