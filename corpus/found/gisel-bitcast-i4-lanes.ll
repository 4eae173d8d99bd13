; upstream: none known
; shape: does not finish | bitcast | size 1
; kind: hang
; target: aarch64-gisel
; flags: -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=0
; bad: 19 20 21 22
; good: 10 11 12 13 14 15 16 17 18
define <16 x i4> @f(<8 x i8> %a0) {
  %v0 = bitcast <8 x i8> %a0 to <16 x i4>
  ret <16 x i4> %v0
}
