; upstream: none known
; shape: signal | sdiv.fix | <32 x i16> | size 1
; kind: crash
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 11 12 13 14 15 16 17 18 19 20 21 22
; good: 10
define <32 x i16> @f(<32 x i16> %a0, <32 x i16> %a1) {
  %v0 = call <32 x i16> @llvm.sdiv.fix.v32i16(<32 x i16> %a1, <32 x i16> %a0, i32 1)
  ret <32 x i16> %v0
}

declare <32 x i16> @llvm.sdiv.fix.v32i16(<32 x i16>, <32 x i16>, i32)
