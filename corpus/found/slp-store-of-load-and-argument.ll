; upstream: none known
; shape: slp-vectorizer | invalid IR | load store | size 5
; kind: crash
; target: opt
; flags: -passes=slp-vectorizer -slp-threshold=-99999 -slp-min-reg-size=32 -slp-min-tree-size=1
; bad: 20 21 22
; good: 18 19
define void @f(ptr %a0, ptr %a1, i16 %a2) {
  %v0 = getelementptr i16, ptr %a0, i8 6
  store i16 %a2, ptr %v0, align 2
  %v1 = load i16, ptr %a1, align 2
  %v2 = getelementptr i16, ptr %a0, i8 7
  store i16 %v1, ptr %v2, align 2
  ret void
}
