; upstream: none known
; shape: instcombine | wrong value | fdiv select | flag | nnan nsz | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 15 16 17 18 19 20 21 22
; good: 10 11 12 13
; input: float 0x47EFFFFFE0000000, i1 true, float 0.0
; expect: float 0x7FF0000000000000
; got: float 0xFFF0000000000000
define float @f(float %a0, i1 %a1, float %a2) {
  %v0 = fdiv float %a0, %a2
  %v1 = select nnan nsz i1 %a1, float %v0, float %a0
  ret float %v1
}
