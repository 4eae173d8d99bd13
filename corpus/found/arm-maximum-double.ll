; upstream: llvm/llvm-project#140445
; shape: Cannot select setcc | float extreme | double | size 1
; kind: crash
; target: arm
; flags: -mtriple=armv7a-linux-gnueabihf -mattr=+neon,+hwdiv-arm -O2
; bad: 22
; good:
define double @f(double %a0, double %a1) {
  %v0 = call double @llvm.maximum.f64(double %a1, double %a0)
  ret double %v0
}

declare double @llvm.maximum.f64(double, double)
