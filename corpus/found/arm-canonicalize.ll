; upstream: none known
; shape: Cannot select fcanonicalize | canonicalize | <2 x float> | size 1
; kind: crash
; target: arm
; flags: -mtriple=armv7a-linux-gnueabihf -mattr=+neon,+hwdiv-arm -O2
; bad: 22
; good:
define <2 x float> @f(<2 x float> %a0) {
  %v0 = call <2 x float> @llvm.canonicalize.v2f32(<2 x float> %a0)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.canonicalize.v2f32(<2 x float>)
