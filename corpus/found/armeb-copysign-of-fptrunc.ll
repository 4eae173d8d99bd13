; upstream: none known
; shape: wrong value | copysign fptrunc | size 2
; kind: miscompile
; target: arm
; flags: -mtriple=armv7a-linux-gnueabihf -mattr=+neon,+hwdiv-arm -O2 -march=armeb -mcpu=cortex-a57
; bad: 18 19 20 21 22
; good:
; input: double -0.0, float 2.0
; expect: float -2.0
; got: float 2.0
define float @f(double %a0, float %a1) {
  %v0 = fptrunc double %a0 to float
  %v1 = call float @llvm.copysign.f32(float %a1, float %v0)
  ret float %v1
}

declare float @llvm.copysign.f32(float, float)
