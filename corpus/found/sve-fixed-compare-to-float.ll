; upstream: none known
; shape: Cannot select AArch64ISD::NVCAST | fcmp to float | vector | size 2
; kind: crash
; target: aarch64-sve
; flags: -mtriple=aarch64-linux-gnu -mattr=+sve -O2 -aarch64-sve-vector-bits-min=256
; bad: 11 12 13 14 15 16 17 20 21 22
; good: 18 19
define <4 x float> @f(<4 x double> %a0, <4 x double> %a1) {
  %v0 = fcmp oeq <4 x double> %a0, %a1
  %v1 = uitofp <4 x i1> %v0 to <4 x float>
  ret <4 x float> %v1
}
