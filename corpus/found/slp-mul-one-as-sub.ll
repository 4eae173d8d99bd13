; upstream: none known
; shape: slp-vectorizer | wrong value | add icmp mul | size 3
; kind: miscompile
; target: opt
; flags: -passes=slp-vectorizer -slp-threshold=-99
; bad: 21 22
; good: 10 11 12 13 14 15 16 17 18 19 20
; input: i8 1, i8 7, i8 8
; expect: i1 true
; got: i1 false
define i1 @f(i8 %a0, i8 %a1, i8 %a2) {
  %v0 = sub i8 %a2, %a1
  %v1 = mul i8 1, %a0
  %v2 = icmp eq i8 %v0, %v1
  ret i1 %v2
}
