; upstream: none known
; shape: instcombine | wrong value | icmp mul select | undef | vector | size 3
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 19 20 21 22
; good: 10 11 12 13 14 15 16 17 18
; input: <2 x i8> <i8 64, i8 0>, <2 x i8> <i8 2, i8 0>
; expect: <2 x i8> <i8 undef, i8 0>
; got: <2 x i8> <i8 undef, i8 0>
define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1) {
  %v0 = mul <2 x i8> splat (i8 2), %a0
  %v1 = icmp eq <2 x i8> %a0, <i8 undef, i8 0>
  %v2 = select <2 x i1> %v1, <2 x i8> %v0, <2 x i8> %a1
  ret <2 x i8> %v2
}
