; upstream: none known
; shape: Cannot select any_extend | ldexp | bfloat | size 1
; kind: crash
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 19 20 21 22
; good:
define bfloat @f(bfloat %a0, i32 %a1) {
  %v0 = call bfloat @llvm.ldexp.bf16.i32(bfloat %a0, i32 %a1)
  ret bfloat %v0
}

declare bfloat @llvm.ldexp.bf16.i32(bfloat, i32)
