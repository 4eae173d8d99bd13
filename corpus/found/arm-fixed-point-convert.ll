; upstream: none known
; shape: Cannot implicitly convert a scalable size to a fixed-width size in `TypeSize::operator ScalarTy()` | fmul to integer | odd lanes | size 2
; kind: crash
; target: arm
; flags: -mtriple=armv7a-linux-gnueabihf -mattr=+neon,+hwdiv-arm -O2
; bad: 22
; good:
define <2 x i2> @f(<2 x float> %a0) {
  %v0 = fmul <2 x float> %a0, zeroinitializer
  %v1 = fptoui <2 x float> %v0 to <2 x i2>
  ret <2 x i2> %v1
}
