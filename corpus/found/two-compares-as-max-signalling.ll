; upstream: none known
; shape: wrong value | fcmp logic | signalling NaN | vector | size 3
; kind: miscompile
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 18 19 20 21 22
; good:
; input: <2 x double> <double 0.0, double 0.0>, <2 x double> <double 0.0, double 0.0>, <2 x double> <double 0.0, double 0xFFF0000000000001>
; expect: <2 x i1> <i1 true, i1 true>
; got: <2 x i1> <i1 true, i1 false>
define <2 x i1> @f(<2 x double> %a0, <2 x double> %a1, <2 x double> %a2) {
  %v0 = fcmp oge <2 x double> %a0, %a1
  %v1 = fcmp oge <2 x double> %a2, %a1
  %v2 = or <2 x i1> %v0, %v1
  ret <2 x i1> %v2
}
