; upstream: none known
; shape: a NaN's bits | passing | signalling NaN | vector of half | size 0
; kind: miscompile
; target: arm
; flags: -mtriple=armv7a-linux-gnueabihf -mattr=+neon,+hwdiv-arm -O2
; bad: 19 20 21 22
; good:
; input: <1 x half> <half 0xH7D00>
; expect: <1 x half> <half 0xH7D00>
; got: <1 x half> <half 0xH7F00>
define <1 x half> @f(<1 x half> %a0) {
  ret <1 x half> %a0
}
