; upstream: none known
; shape: does not finish | cttz.elts | size 1
; kind: hang
; target: aarch64-gisel
; flags: -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=0
; bad: 18 19 20 21 22
; good:
define i1 @f(<3 x i1> %a0) {
  %v0 = call i1 @llvm.experimental.cttz.elts.i1.v3i1(<3 x i1> %a0, i1 false)
  ret i1 %v0
}

declare i1 @llvm.experimental.cttz.elts.i1.v3i1(<3 x i1>, i1)
