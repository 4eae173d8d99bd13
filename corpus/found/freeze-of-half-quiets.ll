; upstream: none known
; shape: a NaN's bits | freeze | attribute, signalling NaN | half | size 1
; kind: miscompile
; target: ppc64le
; flags: -mtriple=powerpc64le-linux-gnu -O2
; bad: 21 22
; good:
; input: half 0xH7D00
; expect: half 0xH7D00
; got: half 0xH7F00
define half @f(half nofpclass(nzero) %a0) {
  %v0 = freeze half %a0
  ret half %v0
}
