; upstream: none known
; shape: wrong value | extend | irregular vector | size 1
; kind: miscompile
; target: aarch64-be
; flags: -mtriple=aarch64_be-linux-gnu -O2
; bad: 20 21 22
; good: 15
; input: <1 x i8> <i8 1>
; expect: <1 x i16> <i16 1>
; got: <1 x i16> <i16 256>
define <1 x i16> @f(<1 x i8> %a0) {
  %v0 = zext <1 x i8> %a0 to <1 x i16>
  ret <1 x i16> %v0
}
