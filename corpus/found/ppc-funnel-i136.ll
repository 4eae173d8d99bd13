; upstream: none known
; shape: unsupported library call operation | funnel | odd width | size 1
; kind: crash
; target: ppc64le
; flags: -mtriple=powerpc64le-linux-gnu -O2
; bad: 10 11 12 13 14 16 17 18 19 20 21 22
; good:
define i136 @f(i136 %a0, i136 %a1, i136 %a2) {
  %v0 = call i136 @llvm.fshl.i136(i136 %a2, i136 %a0, i136 %a1)
  ret i136 %v0
}

declare i136 @llvm.fshl.i136(i136, i136, i136)
