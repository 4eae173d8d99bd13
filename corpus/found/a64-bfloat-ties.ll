; upstream: none known
; shape: wrong value | fadd | vector of bfloat | size 1
; kind: miscompile
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 19 20 21 22
; good:
; input: <8 x bfloat> <bfloat 0.0, bfloat 0.0, bfloat 0.0, bfloat 2.0, bfloat 0.0, bfloat 0.0, bfloat 0.0, bfloat 0.0>, <8 x bfloat> <bfloat 0.0, bfloat 0.0, bfloat 0.0, bfloat 0xR3FFF, bfloat 0.0, bfloat 0.0, bfloat 0.0, bfloat 0.0>
; expect: <8 x bfloat> <bfloat 0.0, bfloat 0.0, bfloat 0.0, bfloat 4.0, bfloat 0.0, bfloat 0.0, bfloat 0.0, bfloat 0.0>
; got: <8 x bfloat> <bfloat 0.0, bfloat 0.0, bfloat 0.0, bfloat 3.984375, bfloat 0.0, bfloat 0.0, bfloat 0.0, bfloat 0.0>
define <8 x bfloat> @f(<8 x bfloat> %a0, <8 x bfloat> %a1) {
  %v0 = fadd <8 x bfloat> %a0, %a1
  ret <8 x bfloat> %v0
}
