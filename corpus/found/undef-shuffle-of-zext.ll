; upstream: none known
; shape: vector-combine | new poison | extend shufflevector | undef | vector | size 2
; kind: miscompile
; target: opt
; flags: -passes=vector-combine
; bad: 22
; good: 11 12 13 14 15 16 17 18 19 20 21
; input: <2 x i1> <i1 false, i1 false>
; expect: <2 x i8> <i8 0, i8 undef>
; got: <2 x i8> <i8 0, i8 poison>
define <2 x i8> @f(<2 x i1> %a0) {
  %v0 = zext <2 x i1> %a0 to <2 x i8>
  %v1 = shufflevector <2 x i8> %v0, <2 x i8> undef, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %v1
}
