; upstream: none known
; shape: instcombine | new poison | extend icmp logic | poison | vector | size 6
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 19 20 21 22
; good: 12 13 14 15 16 17 18
; input: <2 x i1> <i1 true, i1 false>, <2 x i1> <i1 true, i1 false>
; expect: <2 x i1> <i1 true, i1 false>
; got: <2 x i1> <i1 poison, i1 false>
define <2 x i1> @f(<2 x i1> %a0, <2 x i1> %a1) {
  %v0 = sext <2 x i1> %a0 to <2 x i8>
  %v1 = sext <2 x i1> %a1 to <2 x i8>
  %v2 = or <2 x i8> %v1, <i8 1, i8 1>
  %v3 = icmp sgt <2 x i8> %v0, %v2
  %v4 = icmp uge <2 x i8> %v0, <i8 1, i8 1>
  %v5 = select <2 x i1> %v3, <2 x i1> <i1 poison, i1 true>, <2 x i1> %v4
  ret <2 x i1> %v5
}
