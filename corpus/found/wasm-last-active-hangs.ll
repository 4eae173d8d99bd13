; upstream: none known
; shape: does not finish | vector.extract.last.active | size 1
; kind: hang
; target: wasm32
; flags: -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2
; bad: 20 21 22
; good:
define float @f(<2 x float> %a0, <2 x i1> %a1, float %a2) {
  %v0 = call float @llvm.experimental.vector.extract.last.active.v2f32(<2 x float> %a0, <2 x i1> %a1, float %a2)
  ret float %v0
}

declare float @llvm.experimental.vector.extract.last.active.v2f32(<2 x float>, <2 x i1>, float)
