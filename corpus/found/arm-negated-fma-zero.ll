; upstream: none known
; shape: a zero's sign | fma fneg | size 2
; kind: miscompile
; target: arm
; flags: -mtriple=armv7a-linux-gnueabihf -mattr=+neon,+hwdiv-arm -O2 -mcpu=cortex-a15
; bad: 18 19 20 21 22
; good:
; input: float 0.0, float -0.0, float 0.0
; expect: float -0.0
; got: float 0.0
define float @f(float %a0, float %a1, float %a2) {
  %v0 = call float @llvm.fma.f32(float %a2, float %a1, float %a0)
  %v1 = fneg float %v0
  ret float %v1
}

declare float @llvm.fma.f32(float, float, float)
