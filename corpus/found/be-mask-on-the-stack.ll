; upstream: none known
; shape: wrong value | select | <16 x i32> | size 1
; kind: miscompile
; target: aarch64-be
; flags: -mtriple=aarch64_be-linux-gnu -O2
; bad: 15 20 21 22
; good:
; input: <16 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0>, <16 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1, i32 0, i32 0, i32 0, i32 0>, <16 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false>
; expect: <16 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0>
; got: <16 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1, i32 0, i32 0, i32 0, i32 0>
define <16 x i32> @f(<16 x i32> %a0, <16 x i32> %a1, <16 x i1> %a2) {
  %v0 = select <16 x i1> %a2, <16 x i32> %a1, <16 x i32> %a0
  ret <16 x i32> %v0
}
