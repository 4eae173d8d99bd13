; upstream: none known
; shape: Do not know how to scalarize this operator's operand! | vector.extract.last.active | irregular vector | size 1
; kind: crash
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2
; bad: 20 21 22
; good:
define float @f(<1 x float> %a0, float %a1, <1 x i1> %a2) {
  %v0 = call float @llvm.experimental.vector.extract.last.active.v1f32(<1 x float> %a0, <1 x i1> %a2, float %a1)
  ret float %v0
}

declare float @llvm.experimental.vector.extract.last.active.v1f32(<1 x float>, <1 x i1>, float)
