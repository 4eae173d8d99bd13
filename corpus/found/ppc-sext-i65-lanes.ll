; upstream: none known
; shape: wrong value | extend | odd lanes | size 1
; kind: miscompile
; target: ppc64le
; flags: -mtriple=powerpc64le-linux-gnu -O2 -mcpu=pwr9
; bad: 15 20 21 22
; good:
; input: <4 x i1> <i1 false, i1 false, i1 false, i1 false>
; expect: <4 x i65> <i65 0, i65 0, i65 0, i65 0>
; got: <4 x i65> <i65 18446744073709551614, i65 0, i65 18446744073709551614, i65 0>
define <4 x i65> @f(<4 x i1> %a0) {
  %v0 = sext <4 x i1> %a0 to <4 x i65>
  ret <4 x i65> %v0
}
