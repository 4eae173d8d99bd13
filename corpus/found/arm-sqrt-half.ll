; upstream: none known
; shape: Cannot select fsqrt | sqrt | vector of half | size 1
; kind: crash
; target: arm
; flags: -mtriple=armv7a-linux-gnueabihf -mattr=+neon,+hwdiv-arm -O2 -mattr=+armv8.2-a,+dotprod,+fullfp16
; bad: 22
; good:
define <2 x half> @f(<2 x half> %a0) {
  %v0 = call <2 x half> @llvm.sqrt.v2f16(<2 x half> %a0)
  ret <2 x half> %v0
}

declare <2 x half> @llvm.sqrt.v2f16(<2 x half>)
