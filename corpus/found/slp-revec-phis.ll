; upstream: none known
; shape: slp-vectorizer | signal | add logic phi store | attribute | size 14
; kind: crash
; target: opt
; flags: -passes=slp-vectorizer -slp-threshold=-99999 -slp-revec -slp-max-reg-size=512
; bad: 19 21 22
; good: 20
define void @f(ptr noalias %a0, ptr %a1, <2 x i8> %a2) {
entry:
  br label %b1
b1:
  %v0 = phi <2 x i8> [ zeroinitializer, %entry ]
  %v1 = phi <2 x i8> [ zeroinitializer, %entry ]
  %v2 = and <2 x i8> %v0, splat (i8 1)
  %v3 = sub <2 x i8> %v0, %v2
  %v4 = add <2 x i8> %v0, zeroinitializer
  %v5 = add <2 x i8> %v1, %v4
  %v6 = add <2 x i8> %v0, %v3
  %v7 = add <2 x i8> %a2, %v5
  br label %b2
b2:
  %v8 = phi <2 x i8> [ %v6, %b1 ]
  %v9 = phi <2 x i8> [ %v7, %b1 ]
  store <2 x i8> %v9, ptr %a1, align 1
  store <2 x i8> %v8, ptr %a0, align 1
  ret void
}
