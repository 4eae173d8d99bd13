; upstream: none known
; shape: signal | passing | vector of half | size 1
; kind: crash
; target: s390x
; flags: -mtriple=s390x-linux-gnu -mcpu=z13 -O2
; bad: 22
; good: 21
define <5 x half> @f(<5 x half> %a0) {
entry:
  br label %b1
b1:
  ret <5 x half> %a0
}
