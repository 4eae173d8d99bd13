; upstream: none known
; shape: wrong value | funnel | poison | irregular vector | size 1
; kind: miscompile
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2
; bad: 17 18 19 20 21 22
; good: 12 13 14 15 16
; input: <2 x i8> <i8 0, i8 0>, <2 x i8> <i8 0, i8 0>
; expect: <2 x i8> <i8 poison, i8 0>
; got: <2 x i8> <i8 -1, i8 -1>
define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1) {
  %v0 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> %a0, <2 x i8> %a1, <2 x i8> <i8 poison, i8 0>)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
