; upstream: none known
; shape: invalid module: type mismatch: expected iN, found vN | icmp | <2 x i64> | size 2
; kind: crash
; target: wasm32
; flags: -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O0
; bad: 19 20 21 22
; good: 10 11 12 13 14 15 16 17 18
define <2 x i1> @f(<2 x i64> %a0, <2 x i64> %a1) {
entry:
  %v0 = icmp slt <2 x i64> %a0, %a1
  br label %b1
b1:
  ret <2 x i1> %v0
}
