; upstream: none known
; shape: wrong value | fmul fptoui.sat | short float | size 2
; kind: miscompile
; target: aarch64-sve
; flags: -mtriple=aarch64-linux-gnu -mattr=+sve -O2
; bad: 20 21 22
; good: 12 13
; input: half 65504.0
; expect: i32 -1
; got: i32 16769024
define i32 @f(half %a0) {
  %v0 = fmul half %a0, 256.0
  %v1 = call i32 @llvm.fptoui.sat.i32.f16(half %v0)
  ret i32 %v1
}

declare i32 @llvm.fptoui.sat.i32.f16(half)
