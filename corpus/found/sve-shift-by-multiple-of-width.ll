; upstream: none known
; shape: instcombine | wrong value | aarch64.sve shift mul | scalable vector | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine -mtriple=aarch64-linux-gnu
; bad: 22
; good:
; input: vscale 1, <8 x i16> <i16 3, i16 -1, i16 3, i16 -8, i16 -981, i16 4, i16 14296, i16 77>, <8 x i16> <i16 -1, i16 7, i16 6, i16 -1, i16 3, i16 -8192, i16 -14718, i16 3>
; expect: <8 x i16> <i16 0, i16 0, i16 0, i16 0, i16 0, i16 4, i16 0, i16 0>
; got: <8 x i16> <i16 3, i16 -1, i16 3, i16 -8, i16 -981, i16 4, i16 14296, i16 77>
define <vscale x 8 x i16> @f(<vscale x 8 x i16> %a0, <vscale x 8 x i16> %a1) "target-features"="+sve" {
  %v0 = mul <vscale x 8 x i16> %a1, splat (i16 -16)
  %v1 = call <vscale x 8 x i16> @llvm.aarch64.sve.lsr.nxv8i16(<vscale x 8 x i1> splat (i1 true), <vscale x 8 x i16> %a0, <vscale x 8 x i16> %v0)
  ret <vscale x 8 x i16> %v1
}

declare <vscale x 8 x i16> @llvm.aarch64.sve.lsr.nxv8i16(<vscale x 8 x i1>, <vscale x 8 x i16>, <vscale x 8 x i16>)
