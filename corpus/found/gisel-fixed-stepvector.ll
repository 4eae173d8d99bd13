; upstream: none known
; shape: Bad machine code: Destination type must be a scalable vector | stepvector | irregular vector | size 1
; kind: crash
; target: aarch64-gisel
; flags: -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=0 -verify-machineinstrs
; bad: 20 21 22
; good: 13 14 15 16 17 18 19
define <2 x i8> @f() {
  %v0 = call <2 x i8> @llvm.stepvector.v2i8()
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.stepvector.v2i8()
