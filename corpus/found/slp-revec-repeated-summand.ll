; upstream: none known
; shape: slp-vectorizer | signal | add shift | size 6
; kind: crash
; target: opt
; flags: -passes=slp-vectorizer -slp-threshold=-99999 -slp-revec -slp-vectorize-non-power-of-2
; bad: 20 21 22
; good: 19
define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1, <2 x i8> %a2, <2 x i8> %a3, <2 x i8> %a4, <2 x i8> %a5) {
  %v0 = ashr <2 x i8> %a0, %a1
  %v1 = ashr <2 x i8> %a2, %a3
  %v2 = ashr <2 x i8> %a4, %a5
  %v3 = add <2 x i8> %v1, %v2
  %v4 = add <2 x i8> %v3, %v0
  %v5 = add <2 x i8> %v4, %v1
  ret <2 x i8> %v5
}
