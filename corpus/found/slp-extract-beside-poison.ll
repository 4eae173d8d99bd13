; upstream: none known
; shape: slp-vectorizer | new poison | add extractelement insertelement | poison | size 5
; kind: miscompile
; target: opt
; flags: -passes=slp-vectorizer -slp-threshold=-99
; bad: 22
; good: 10 11 12 13 14 15 16 17 18 19 20 21
; input: <2 x i8> <i8 0, i8 0>, <2 x i8> <i8 0, i8 0>, i8 0
; expect: <2 x i8> <i8 0, i8 0>
; got: <2 x i8> <i8 poison, i8 0>
define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1, i8 %a2) {
  %v0 = extractelement <2 x i8> <i8 poison, i8 0>, i8 1
  %v1 = add i8 %v0, %a2
  %v2 = insertelement <2 x i8> %a0, i8 %v1, i8 0
  %v3 = extractelement <2 x i8> %a1, i8 0
  %v4 = insertelement <2 x i8> %v2, i8 %v3, i8 1
  ret <2 x i8> %v4
}
