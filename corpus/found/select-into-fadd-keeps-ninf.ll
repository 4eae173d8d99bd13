; upstream: none known
; shape: instcombine | new poison | fadd select | flag | ninf nnan | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 18 19
; good:
; input: float 0x7FF0000000000000, i1 true, float 0x7FF0000000000000
; expect: float 0x7FF0000000000000
; got: float poison
define float @f(float %a0, i1 %a1, float %a2) {
  %v0 = fadd ninf float %a0, %a2
  %v1 = select nnan i1 %a1, float %a0, float %v0
  ret float %v1
}
