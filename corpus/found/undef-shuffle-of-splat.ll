; upstream: none known
; shape: instcombine | new poison | shufflevector | undef | vector | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: <2 x i1> <i1 poison, i1 false>
; expect: <2 x i1> <i1 undef, i1 poison>
; got: <2 x i1> <i1 poison, i1 poison>
define <2 x i1> @f(<2 x i1> %a0) {
  %v0 = shufflevector <2 x i1> %a0, <2 x i1> undef, <2 x i32> zeroinitializer
  %v1 = shufflevector <2 x i1> %v0, <2 x i1> undef, <2 x i32> <i32 2, i32 1>
  ret <2 x i1> %v1
}
