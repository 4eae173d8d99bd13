; upstream: none known
; shape: Bad machine code: Illegal virtual register for instruction | passing | half | size 0
; kind: crash
; target: arm
; flags: -mtriple=armv7a-linux-gnueabihf -mattr=+neon,+hwdiv-arm -O0 -verify-machineinstrs -mattr=+armv8.2-a,+dotprod,+fullfp16
; bad: 18 19 20 21 22
; good:
define half @f() {
  ret half 0.0
}
