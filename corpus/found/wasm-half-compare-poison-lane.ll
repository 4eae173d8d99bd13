; upstream: none known
; shape: signal | fcmp | poison | vector of half | size 1
; kind: crash
; target: wasm32
; flags: -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2
; bad: 21 22
; good: 12 13 14 15 16 17 18 19 20
define <2 x i1> @f(<2 x half> %a0) {
  %v0 = fcmp oeq <2 x half> %a0, <half 0.0, half poison>
  ret <2 x i1> %v0
}
