; upstream: none known
; shape: does not finish | srem | size 1
; kind: hang
; target: aarch64-gisel
; flags: -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=0
; bad: 22
; good: 10 11 12 13 14 15 16 17 18 19 20 21
define i1 @f(i1 %a0) {
  %v0 = srem i1 %a0, true
  ret i1 %v0
}
