; upstream: none known
; shape: instcombine | new poison | fmul fneg | flag | ninf | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 18 19 20 21 22
; good:
; input: float 0.0, float 0x7FF0000000000000
; expect: float 0xFFF8000000000000
; got: float poison
define float @f(float %a0, float %a1) {
  %v0 = fmul float %a1, %a0
  %v1 = fneg ninf float %v0
  ret float %v1
}
