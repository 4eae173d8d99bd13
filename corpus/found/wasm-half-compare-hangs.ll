; upstream: llvm/llvm-project#189251
; shape: does not finish | fcmp | size 1
; kind: hang
; target: wasm32
; flags: -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2
; bad: 21 22
; good: 11 12 13 14 15 16 17 18 19 20
define <2 x i1> @f(<2 x half> %a0, <2 x half> %a1) {
  %v0 = fcmp oeq <2 x half> %a0, %a1
  ret <2 x i1> %v0
}
