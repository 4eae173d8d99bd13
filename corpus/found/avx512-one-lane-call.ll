; upstream: none known
; shape: Cannot emit physreg copy instruction | add | odd lanes | size 2
; kind: crash
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2 -mcpu=skylake-avx512
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
define i1 @f(<1 x i1> %a0, i1 %a1) {
  %v0 = add <1 x i1> %a0, splat (i1 true)
  call void @use.v1i1(<1 x i1> %v0)
  ret i1 %a1
}

declare void @use.v1i1(<1 x i1>)
