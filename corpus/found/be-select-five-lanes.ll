; upstream: none known
; shape: Cannot select truncate | icmp select | odd length vector | size 2
; kind: crash
; target: aarch64-be
; flags: -mtriple=aarch64_be-linux-gnu -O2
; bad: 18 19 20 21 22
; good:
define <5 x float> @f(<5 x float> %a0, <5 x float> %a1, <5 x i16> %a2, <5 x i16> %a3) {
  %v0 = icmp eq <5 x i16> %a2, %a3
  %v1 = select <5 x i1> %v0, <5 x float> %a1, <5 x float> %a0
  ret <5 x float> %v1
}
