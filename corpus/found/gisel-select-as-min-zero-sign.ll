; upstream: none known
; shape: a zero's sign | fcmp select | size 2
; kind: miscompile
; target: aarch64-gisel
; flags: -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=0
; bad: 16 17 18 19 20 21 22
; good: 10 11 12 13 14 15
; input: float 0.0
; expect: float 0.0
; got: float -0.0
define float @f(float %a0) {
  %v0 = fcmp olt float -0.0, %a0
  %v1 = select i1 %v0, float -0.0, float %a0
  ret float %v1
}
