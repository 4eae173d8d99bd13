; upstream: none known
; shape: a NaN's bits | insertelement | signalling NaN | <4 x float> | size 1
; kind: miscompile
; target: ppc64le
; flags: -mtriple=powerpc64le-linux-gnu -O2
; bad: 18 19 20 21 22
; good:
; input: float 0xFFF4000000000000
; expect: <4 x float> <float 0xFFF4000000000000, float 0.0, float 0.0, float 0.0>
; got: <4 x float> <float 0xFFFC000000000000, float 0.0, float 0.0, float 0.0>
define <4 x float> @f(float %a0) {
  %v0 = insertelement <4 x float> zeroinitializer, float %a0, i8 0
  ret <4 x float> %v0
}
