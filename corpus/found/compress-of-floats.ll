; upstream: none known
; shape: Cannot select Constant | vector.compress | <2 x float> | size 1
; kind: crash
; target: ppc64le
; flags: -mtriple=powerpc64le-linux-gnu -O2
; bad: 19 20 21 22
; good:
define <2 x float> @f(<2 x i1> %a0, <2 x float> %a1) {
  %v0 = call <2 x float> @llvm.experimental.vector.compress.v2f32(<2 x float> %a1, <2 x i1> %a0, <2 x float> zeroinitializer)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.experimental.vector.compress.v2f32(<2 x float>, <2 x i1>, <2 x float>)
