; upstream: none known
; shape: instcombine | wrong value | fadd fdiv | flag | nsz | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: float -0.5, float -0.0
; expect: float 0xFFF0000000000000
; got: float 0x7FF0000000000000
define float @f(float %a0, float %a1) {
  %v0 = fdiv float %a0, %a1
  %v1 = fsub nsz float 0.0, %v0
  ret float %v1
}
