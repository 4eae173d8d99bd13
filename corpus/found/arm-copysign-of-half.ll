; upstream: none known
; shape: Cannot select bitcast | copysign fpext | short float | size 2
; kind: crash
; target: arm
; flags: -mtriple=armv7a-linux-gnueabihf -mattr=+neon,+hwdiv-arm -O2 -mattr=+armv8.2-a,+dotprod,+fullfp16
; bad: 22
; good:
define float @f(half %a0, float %a1) {
  %v0 = fpext half %a0 to float
  %v1 = call float @llvm.copysign.f32(float %a1, float %v0)
  ret float %v1
}

declare float @llvm.copysign.f32(float, float)
