; upstream: none known
; shape: Cannot select AArch64ISD::SETCC_MERGE_ZERO | order | odd lanes | size 1
; kind: crash
; target: aarch64-sve
; flags: -mtriple=aarch64-linux-gnu -mattr=+sve -O2
; bad: 19 20 21 22
; good:
define <vscale x 2 x i8> @f(<vscale x 2 x i1> %a0, <vscale x 2 x i1> %a1) {
  %v0 = call <vscale x 2 x i8> @llvm.scmp.nxv2i8.nxv2i1(<vscale x 2 x i1> %a1, <vscale x 2 x i1> %a0)
  ret <vscale x 2 x i8> %v0
}

declare <vscale x 2 x i8> @llvm.scmp.nxv2i8.nxv2i1(<vscale x 2 x i1>, <vscale x 2 x i1>)
