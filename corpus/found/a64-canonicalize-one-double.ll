; upstream: none known
; shape: Cannot select fcanonicalize | canonicalize | irregular vector | size 1
; kind: crash
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 20 21 22
; good:
define <1 x double> @f(<1 x double> %a0) {
  %v0 = call <1 x double> @llvm.canonicalize.v1f64(<1 x double> %a0)
  ret <1 x double> %v0
}

declare <1 x double> @llvm.canonicalize.v1f64(<1 x double>)
