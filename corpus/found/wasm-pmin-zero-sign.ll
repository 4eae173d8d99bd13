; upstream: llvm/llvm-project#208454
; shape: a zero's sign | fcmp select | vector | size 2
; cause: DAGCombiner::visitVSELECT | a zero's sign | fcmp select | vector
; kind: miscompile
; target: wasm32
; flags: -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2
; bad: 17 18 19 20 21 22
; good: 11 12 13 14 15 16
; input: <2 x float> <float 0.0, float -0.0>, <2 x float> <float 0.0, float 0.0>
; expect: <2 x float> <float 0.0, float -0.0>
; got: <2 x float> <float 0.0, float 0.0>
define <2 x float> @f(<2 x float> %a0, <2 x float> %a1) {
  %v0 = fcmp ugt <2 x float> %a0, %a1
  %v1 = select <2 x i1> %v0, <2 x float> %a1, <2 x float> %a0
  ret <2 x float> %v1
}
