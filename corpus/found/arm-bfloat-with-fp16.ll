; upstream: none known
; shape: signal | fadd fptrunc | short float | size 3
; kind: crash
; target: arm
; flags: -mtriple=armv7a-linux-gnueabihf -mattr=+neon,+hwdiv-arm -O2 -mattr=+armv8.2-a,+dotprod,+fullfp16
; bad: 22
; good:
define bfloat @f(float %a0, bfloat %a1) {
  %v0 = fptrunc float %a0 to bfloat
  call void @use.bf16(bfloat %v0)
  %v1 = fadd bfloat %v0, %a1
  ret bfloat %v1
}

declare void @use.bf16(bfloat)
