; upstream: none known
; shape: instcombine | wrong value | ldexp | size 1
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 22
; good: 18 19 20 21
; input: float 0x36A0000000000000
; expect: float 0.0
; got: float 0x36B0000000000000
define float @f(float %a0) {
  %v0 = call float @llvm.ldexp.f32.i1(float %a0, i1 true)
  ret float %v0
}

declare float @llvm.ldexp.f32.i1(float, i1)
