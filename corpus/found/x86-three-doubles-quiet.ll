; upstream: none known
; shape: a NaN's bits | passing | signalling NaN | irregular vector | size 0
; kind: miscompile
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: <3 x double> <double 0.0, double 0.0, double 0x7FF4000000000000>
; expect: <3 x double> <double 0.0, double 0.0, double 0x7FF4000000000000>
; got: <3 x double> <double 0.0, double 0.0, double 0x7FFC000000000000>
define <3 x double> @f(<3 x double> %a0) {
  ret <3 x double> %a0
}
