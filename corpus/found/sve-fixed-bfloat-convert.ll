; upstream: none known
; shape: Cannot select AArch64ISD::FP_EXTEND_MERGE_PASSTHRU | fpext | vector of bfloat | size 1
; kind: crash
; target: aarch64-sve
; flags: -mtriple=aarch64-linux-gnu -mattr=+sve -O2 -aarch64-sve-vector-bits-min=256
; bad: 22
; good:
define <2 x double> @f(<2 x bfloat> %a0) {
  %v0 = fpext <2 x bfloat> %a0 to <2 x double>
  ret <2 x double> %v0
}
