; upstream: none known
; shape: instcombine | wrong value | float extreme | attribute, flag | ninf nnan nsz | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 18 19 20 21 22
; good:
; input: float 0.0, float 0xBAF3C5BC40000000
; expect: float 0.0
; got: float undef
define float @f(float %a0, float nofpclass(ninf) %a1) {
  %v0 = call nnan nsz float @llvm.maximum.f32(float %a0, float %a1)
  %v1 = call ninf float @llvm.maximum.f32(float %a0, float %v0)
  ret float %v1
}

declare float @llvm.maximum.f32(float, float)
