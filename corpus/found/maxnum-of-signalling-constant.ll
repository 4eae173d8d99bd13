; upstream: none known
; shape: instcombine | wrong value | float extreme | signalling NaN | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 22
; good: 10 11 12 13 14 15 16 17 18 19 20 21
; input: float 0xC0EFFFFFE0000000
; expect: float 0.0
; got: float 0xC0EFFFFFE0000000
define float @f(float %a0) {
  %v0 = call float @llvm.maxnum.f32(float 0.0, float %a0)
  %v1 = call float @llvm.maxnum.f32(float 0x7FF0000020000000, float %v0)
  ret float %v1
}

declare float @llvm.maxnum.f32(float, float)
