; upstream: none known
; shape: Possible incorrect use of EVT::getVectorNumElements() for scalable vector. Scalable flag may be drop | shufflevector | irregular vector | size 1
; kind: crash
; target: aarch64-sve
; flags: -mtriple=aarch64-linux-gnu -mattr=+sve -O2
; bad: 18 19 20 21 22
; good:
define <vscale x 2 x i8> @f(<vscale x 2 x i8> %a0) {
  %v0 = shufflevector <vscale x 2 x i8> %a0, <vscale x 2 x i8> poison, <vscale x 2 x i32> poison
  ret <vscale x 2 x i8> %v0
}
