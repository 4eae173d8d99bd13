; upstream: none known
; shape: signal | clmul | irregular vector | size 1
; kind: crash
; target: wasm32
; flags: -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2
; bad: 22
; good:
define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1) {
  %v0 = call <2 x i8> @llvm.clmul.v2i8(<2 x i8> %a1, <2 x i8> %a0)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.clmul.v2i8(<2 x i8>, <2 x i8>)
