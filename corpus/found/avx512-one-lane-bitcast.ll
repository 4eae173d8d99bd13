; upstream: none known
; shape: Cannot select any_extend | bitcast | vector of bits | size 1
; kind: crash
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2 -mcpu=skylake-avx512
; bad: 20 21 22
; good: 10 11 12 13 14 15 16 17 18 19
define i1 @f(<1 x i1> %a0) {
  %v0 = bitcast <1 x i1> %a0 to i1
  ret i1 %v0
}
