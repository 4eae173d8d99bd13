; upstream: none known
; shape: Do not know how to expand the result of this operator! | cttz.elts | odd width | size 1
; kind: crash
; target: aarch64-sve
; flags: -mtriple=aarch64-linux-gnu -mattr=+sve -O2
; bad: 22
; good:
define i128 @f(<2 x i1> %a0) {
  %v0 = call i128 @llvm.experimental.cttz.elts.i128.v2i1(<2 x i1> %a0, i1 false)
  ret i128 %v0
}

declare i128 @llvm.experimental.cttz.elts.i128.v2i1(<2 x i1>, i1)
