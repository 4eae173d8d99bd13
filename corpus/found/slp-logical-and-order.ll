; upstream: none known
; shape: slp-vectorizer | new poison | logic | size 4
; kind: miscompile
; target: opt
; flags: -passes=slp-vectorizer
; bad: 20 21 22
; good: 10 11 12 13 14 15 16 17 18 19
; input: i1 false, i1 poison, i1 poison, i1 false
; expect: i1 false
; got: i1 undef
define i1 @f(i1 %a0, i1 %a1, i1 %a2, i1 %a3) {
  %v0 = and i1 %a3, %a0
  %v1 = select i1 %a2, i1 %a1, i1 false
  %v2 = select i1 %v0, i1 %v1, i1 false
  %v3 = and i1 %a0, %v2
  ret i1 %v3
}
