; upstream: llvm/llvm-project#178644
; shape: wrong value | cttz.elts | i32 | size 1
; kind: miscompile
; target: aarch64-sve
; flags: -mtriple=aarch64-linux-gnu -mattr=+sve -O2
; bad: 19 20 21 22
; good: 18
; input: <2 x i1> <i1 false, i1 false>
; expect: i32 2
; got: i32 4
define i32 @f(<2 x i1> %a0) {
  %v0 = call i32 @llvm.experimental.cttz.elts.i32.v2i1(<2 x i1> %a0, i1 false)
  ret i32 %v0
}

declare i32 @llvm.experimental.cttz.elts.i32.v2i1(<2 x i1>, i1)
