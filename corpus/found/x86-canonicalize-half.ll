; upstream: none known
; shape: Cannot select fcanonicalize | canonicalize | vector of half | size 1
; kind: crash
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2 -mcpu=haswell
; bad: 20 21 22
; good:
define <2 x half> @f(<2 x half> %a0) {
  %v0 = call <2 x half> @llvm.canonicalize.v2f16(<2 x half> %a0)
  ret <2 x half> %v0
}

declare <2 x half> @llvm.canonicalize.v2f16(<2 x half>)
