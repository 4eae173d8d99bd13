; upstream: none known
; shape: slp-vectorizer | wrong value | add insertelement mul | size 4
; kind: miscompile
; target: opt
; flags: -passes=slp-vectorizer
; bad: 21 22
; good: 10 11 12 13 14 15 16 17 18 19 20
; input: <2 x i1> <i1 true, i1 false>, i1 true, i1 true, i1 true
; expect: <2 x i1> <i1 true, i1 true>
; got: <2 x i1> <i1 false, i1 true>
define <2 x i1> @f(<2 x i1> %a0, i1 %a1, i1 %a2, i1 %a3) {
  %v0 = add i1 %a3, false
  %v1 = insertelement <2 x i1> %a0, i1 %v0, i8 0
  %v2 = mul i1 %a2, %a1
  %v3 = insertelement <2 x i1> %v1, i1 %v2, i8 1
  ret <2 x i1> %v3
}
