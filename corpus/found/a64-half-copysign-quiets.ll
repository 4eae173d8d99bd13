; upstream: none known
; shape: a NaN's bits | copysign | signalling NaN | half | size 1
; kind: miscompile
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 18 19 20 21 22
; good:
; input: half 0xH7D00, half 0.0
; expect: half 0xH7D00
; got: half 0xH7F00
define half @f(half %a0, half %a1) {
  %v0 = call half @llvm.copysign.f16(half %a0, half %a1)
  ret half %v0
}

declare half @llvm.copysign.f16(half, half)
