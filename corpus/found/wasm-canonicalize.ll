; upstream: none known
; shape: Cannot select fcanonicalize | canonicalize | <2 x float> | size 1
; kind: crash
; target: wasm32
; flags: -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2
; bad: 21 22
; good:
define <2 x float> @f(<2 x float> %a0) {
  %v0 = call <2 x float> @llvm.canonicalize.v2f32(<2 x float> %a0)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.canonicalize.v2f32(<2 x float>)
