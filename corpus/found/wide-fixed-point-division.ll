; upstream: none known
; shape: unsupported library call operation | sdiv.fix.sat | odd width | size 1
; kind: crash
; target: ppc64le
; flags: -mtriple=powerpc64le-linux-gnu -O2
; bad: 18 19 20 21 22
; good:
define i128 @f(i128 %a0, i128 %a1) {
  %v0 = call i128 @llvm.sdiv.fix.sat.i128(i128 %a1, i128 %a0, i32 0)
  ret i128 %v0
}

declare i128 @llvm.sdiv.fix.sat.i128(i128, i128, i32)
