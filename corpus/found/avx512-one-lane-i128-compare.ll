; upstream: none known
; kind: miscompile
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2 -mcpu=skylake-avx512
; bad: 17 18 19 20 21 22
; good: 10 11 12 13 14 15 16
; input: <1 x i128> <i128 1>, <1 x i128> <i128 1>, <1 x i128> <i128 2>, <1 x i128> <i128 2>
; expect: <1 x i128> <i128 3>
; got: <1 x i128> <i128 1>
define <1 x i128> @f(<1 x i128> %a0, <1 x i128> %a1, <1 x i128> %a2, <1 x i128> %a3) {
  %v0 = icmp slt <1 x i128> %a3, <i128 1>
  %v1 = add <1 x i128> %a0, %a2
  %v2 = select <1 x i1> %v0, <1 x i128> %a1, <1 x i128> %v1
  ret <1 x i128> %v2
}
