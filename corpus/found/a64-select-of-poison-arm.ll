; upstream: none known
; shape: wrong value | add select | flag | nuw | odd length vector | size 2
; kind: miscompile
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 19 20 21 22
; good: 18
; input: <3 x i64> <i64 1, i64 1, i64 1>, <3 x i1> <i1 false, i1 true, i1 true>, <3 x i64> <i64 1, i64 1, i64 1>
; expect: <3 x i64> <i64 0, i64 1, i64 1>
; got: <3 x i64> <i64 0, i64 1, i64 -1>
define <3 x i64> @f(<3 x i64> %a0, <3 x i1> %a1, <3 x i64> %a2) {
  %v0 = sub nuw <3 x i64> <i64 1, i64 0, i64 0>, %a2
  %v1 = select <3 x i1> %a1, <3 x i64> %a0, <3 x i64> %v0
  ret <3 x i64> %v1
}
