; upstream: none known
; shape: instcombine | wrong value | icmp logic | undef | vector | size 3
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 10 11 16 17 18 19 20 21 22
; good: 12 13 14 15
; input: <2 x i8> <i8 0, i8 0>
; expect: <2 x i1> <i1 false, i1 true>
; got: <2 x i1> <i1 undef, i1 true>
define <2 x i1> @f(<2 x i8> %a0) {
  %v0 = icmp ult <2 x i8> %a0, <i8 undef, i8 1>
  %v1 = icmp eq <2 x i8> %a0, zeroinitializer
  %v2 = select <2 x i1> %v1, <2 x i1> <i1 false, i1 true>, <2 x i1> %v0
  ret <2 x i1> %v2
}
