; upstream: none known
; shape: wrong value | shift | irregular vector | size 1
; kind: miscompile
; target: wasm32
; flags: -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2
; bad: 14 15 16 17 18 19 20 21 22
; good: 11 12 13
; input: <3 x i8> <i8 1, i8 0, i8 -1>, <3 x i8> <i8 1, i8 1, i8 1>
; expect: <3 x i8> <i8 0, i8 1, i8 poison>
; got: <3 x i8> <i8 -128, i8 1, i8 -2>
define <3 x i8> @f(<3 x i8> %a0, <3 x i8> %a1) {
  %v0 = lshr <3 x i8> %a1, %a0
  ret <3 x i8> %v0
}
