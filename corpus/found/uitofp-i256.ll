; upstream: llvm/llvm-project#183747
; shape: unsupported library call operation | to float | odd width | size 1
; kind: crash
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 18 19 20 21 22
; good:
define float @f(i256 %a0) {
  %v0 = uitofp i256 %a0 to float
  ret float %v0
}
