; upstream: none known
; shape: wrong value | fptrunc | bfloat | size 1
; kind: miscompile
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 19 20 21 22
; good:
; input: double 0xFFFFFFFFFFFFFFFF
; expect: bfloat 0xR7FC0
; got: bfloat 0.0
define bfloat @f(double %a0) {
  %v0 = fptrunc double %a0 to bfloat
  ret bfloat %v0
}
