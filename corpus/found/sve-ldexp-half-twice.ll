; upstream: none known
; shape: wrong value | ldexp | short float | size 2
; kind: miscompile
; target: aarch64-sve
; flags: -mtriple=aarch64-linux-gnu -mattr=+sve -O2
; bad: 18 22
; good:
; input: half 0xHBC71, i32 31, i32 -2147483648
; expect: half 0xHFC00
; got: half -0.0
define half @f(half %a0, i32 %a1, i32 %a2) {
  %v0 = call half @llvm.ldexp.f16.i32(half %a0, i32 %a1)
  %v1 = call half @llvm.ldexp.f16.i32(half %v0, i32 %a2)
  ret half %v1
}

declare half @llvm.ldexp.f16.i32(half, i32)
