; upstream: none known
; shape: wrong value | fcmp select | signalling NaN | size 2
; kind: miscompile
; target: ppc64le
; flags: -mtriple=powerpc64le-linux-gnu -O2
; bad: 22
; good: 18 19 20 21
; input: float 0x7FF0000020000000
; expect: float -2.0
; got: float 0x7FF8000020000000
define float @f(float %a0) {
  %v0 = fcmp olt float %a0, -2.0
  %v1 = select i1 %v0, float %a0, float -2.0
  ret float %v1
}
