; upstream: none known
; shape: slp-vectorizer | a NaN's bits | extractelement fadd insertelement | size 5
; kind: miscompile
; target: opt
; flags: -passes=slp-vectorizer -mtriple=x86_64-unknown-linux-gnu
; bad: 22
; good: 18 19 20 21
; input: <4 x float> <float 0xFFFFFFFFE0000000, float 0.0, float 0.0, float 0.0>, float 0.0, <4 x float> <float 0.0, float 0.0, float 0.0, float 0.0>
; expect: <4 x float> <float 0xFFFFFFFFE0000000, float 0.0, float 0.0, float 0.0>
; got: <4 x float> <float 0x7FF8000000000000, float 0.0, float 0.0, float 0.0>
define <4 x float> @f(<4 x float> %a0, float %a1, <4 x float> %a2) {
  %v0 = extractelement <4 x float> %a0, i32 0
  %v1 = insertelement <4 x float> %a2, float %v0, i32 0
  %v2 = extractelement <4 x float> %a0, i32 1
  %v3 = fadd float %v2, %a1
  %v4 = insertelement <4 x float> %v1, float %v3, i32 1
  ret <4 x float> %v4
}
