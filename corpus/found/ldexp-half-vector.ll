; upstream: none known
; shape: signal | ldexp | vector of half | size 1
; kind: crash
; target: s390x
; flags: -mtriple=s390x-linux-gnu -mcpu=z13 -O2
; bad: 21 22
; good:
define <2 x half> @f(<2 x half> %a0, <2 x i32> %a1) {
  %v0 = call <2 x half> @llvm.ldexp.v2f16.v2i32(<2 x half> %a0, <2 x i32> %a1)
  ret <2 x half> %v0
}

declare <2 x half> @llvm.ldexp.v2f16.v2i32(<2 x half>, <2 x i32>)
