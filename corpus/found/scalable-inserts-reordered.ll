; upstream: none known
; shape: instcombine | new poison | insertelement | scalable vector | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 16 17 18 19 20 21 22
; good: 10 11 12 13 14 15
; input: vscale 1, i8 2, i8 2, <2 x i8> <i8 -1, i8 0>
; expect: <2 x i8> <i8 2, i8 poison>
; got: <2 x i8> <i8 poison, i8 poison>
define <vscale x 2 x i8> @f(i8 %a0, i8 %a1, <vscale x 2 x i8> %a2) {
  %v0 = insertelement <vscale x 2 x i8> %a2, i8 %a1, i8 -1
  %v1 = insertelement <vscale x 2 x i8> %v0, i8 %a0, i8 0
  ret <vscale x 2 x i8> %v1
}
