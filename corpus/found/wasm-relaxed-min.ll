; upstream: llvm/llvm-project#177968
; shape: wrong value | float extreme | <2 x float> | size 1
; kind: miscompile
; target: wasm32
; flags: -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2 -mattr=+relaxed-simd
; bad: 22
; good: 11 12 13 14 15 16 17 18 19 20 21
; input: <2 x float> <float 0.0, float 0xFFFFFFFFE0000000>, <2 x float> <float 0.0, float 0.0>
; expect: <2 x float> <float 0.0, float 0.0>
; got: <2 x float> <float 0.0, float 0xFFFFFFFFE0000000>
define <2 x float> @f(<2 x float> %a0, <2 x float> %a1) {
  %v0 = call <2 x float> @llvm.minnum.v2f32(<2 x float> %a0, <2 x float> %a1)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.minnum.v2f32(<2 x float>, <2 x float>)
