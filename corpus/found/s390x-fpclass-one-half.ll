; upstream: none known
; shape: Cannot select truncate | is.fpclass | attribute | vector of half | size 1
; kind: crash
; target: s390x
; flags: -mtriple=s390x-linux-gnu -mcpu=z13 -O2
; bad: 22
; good: 21
define <1 x i1> @f(<1 x half> nofpclass(sub norm inf nan nzero) %a0) {
  %v0 = call <1 x i1> @llvm.is.fpclass.v1f16(<1 x half> %a0, i32 255)
  ret <1 x i1> %v0
}

declare <1 x i1> @llvm.is.fpclass.v1f16(<1 x half>, i32)
