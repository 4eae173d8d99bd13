; upstream: none known
; shape: does not finish | fcmp select | flag | nnan | size 2
; kind: hang
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 21 22
; good: 18 19 20
define <8 x half> @f(<8 x half> %a0, <8 x half> %a1, <8 x half> %a2) {
  %v0 = fcmp nnan ogt <8 x half> %a2, %a0
  %v1 = select <8 x i1> %v0, <8 x half> zeroinitializer, <8 x half> %a1
  ret <8 x half> %v1
}
