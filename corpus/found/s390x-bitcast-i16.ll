; upstream: none known
; shape: wrong value | bitcast | irregular vector | size 1
; kind: miscompile
; target: s390x
; flags: -mtriple=s390x-linux-gnu -mcpu=z13 -O2
; bad: 15 20 21 22
; good:
; input: i16 0
; expect: <2 x i8> <i8 0, i8 0>
; got: <2 x i8> <i8 -1, i8 -1>
define <2 x i8> @f(i16 %a0) {
  %v0 = bitcast i16 %a0 to <2 x i8>
  ret <2 x i8> %v0
}
