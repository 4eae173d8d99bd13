; upstream: none known
; shape: wrong value | bitcast shufflevector | odd lanes | size 2
; kind: miscompile
; target: aarch64-be
; flags: -mtriple=aarch64_be-linux-gnu -O2
; bad: 15 20 21 22
; good:
; input: <3 x i5> <i5 0, i5 1, i5 1>
; expect: <15 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 true, i1 false, i1 false, i1 false, i1 false, i1 true>
; got: <15 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 true, i1 false>
define <15 x i1> @f(<3 x i5> %a0) {
  %v0 = bitcast <3 x i5> %a0 to <15 x i1>
  %v1 = shufflevector <15 x i1> %v0, <15 x i1> poison, <15 x i32> <i32 0, i32 0, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14>
  ret <15 x i1> %v1
}
