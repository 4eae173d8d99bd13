; upstream: none known
; shape: a zero's sign | fcmp select | flag | nsz | size 2
; kind: miscompile
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 22
; good: 10 11 12 13 14 15 16 17 18 19 20 21
; input: float -0.0, float 0.0
; expect: float 0.0
; got: float -0.0
define float @f(float %a0, float %a1) {
  %v0 = fcmp nsz oeq float %a0, 0.0
  %v1 = select i1 %v0, float 0.0, float %a1
  ret float %v1
}
