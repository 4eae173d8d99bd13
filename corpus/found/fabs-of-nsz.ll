; upstream: none known
; shape: instcombine | a zero's sign | fabs select | flag | nsz | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 18 19 20 21 22
; good:
; input: i1 false
; expect: float 0.0
; got: float -0.0
define float @f(i1 %a0) {
  %v0 = select nsz i1 %a0, float 1.0, float 0.0
  %v1 = call float @llvm.fabs.f32(float %v0)
  ret float %v1
}

declare float @llvm.fabs.f32(float)
