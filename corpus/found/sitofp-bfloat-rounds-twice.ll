; upstream: none known
; shape: wrong value | to float | bfloat | size 1
; kind: miscompile
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2
; bad: 18 19 20 21 22
; good:
; input: i32 269484033
; expect: bfloat 270532608.0
; got: bfloat 268435456.0
define bfloat @f(i32 %a0) {
  %v0 = sitofp i32 %a0 to bfloat
  ret bfloat %v0
}
