; upstream: none known
; shape: Cannot select llrint | llrint | odd lanes | size 1
; kind: crash
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
define i1 @f(float %a0) {
  %v0 = call i1 @llvm.llrint.i1.f32(float %a0)
  ret i1 %v0
}

declare i1 @llvm.llrint.i1.f32(float)
