; upstream: none known
; shape: instcombine | new poison | fadd fmul fneg | flag | ninf | size 3
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: float 0x7FF0000000000000, float -0.0, float 3.0
; expect: float 0x7FF8000000000000
; got: float poison
define float @f(float %a0, float %a1, float %a2) {
  %v0 = fneg float %a0
  %v1 = fmul float %v0, %a1
  %v2 = fadd ninf float %a2, %v1
  ret float %v2
}
