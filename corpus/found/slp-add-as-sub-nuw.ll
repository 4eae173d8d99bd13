; upstream: none known
; shape: slp-vectorizer | new poison | add mul phi store | flag | nuw | size 13
; kind: miscompile
; target: opt
; flags: -passes=slp-vectorizer -slp-threshold=-20
; bad: 21 22
; good: 10 11 12 13 14 15 16 17 18 19 20
; input: i32 0, ptr to <4 x i32> <i32 0, i32 0, i32 0, i32 0> offset 12, ptr as argument 1 offset -4, ptr as argument 1 offset -8, ptr as argument 1 offset -12, i32 0, i32 0, i32 0, i32 0, i32 0
; expect: ptr to <4 x i32> <i32 0, i32 0, i32 0, i32 1>
; got: ptr to <4 x i32> <i32 0, i32 0, i32 0, i32 poison>
define void @f(i32 %a0, ptr %a1, ptr %a2, ptr %a3, ptr %a4, i32 %a5, i32 %a6, i32 %a7, i32 %a8, i32 %a9) {
entry:
  %v0 = add i32 %a5, 0
  %v1 = sub nuw i32 %a6, %a0
  %v2 = mul i32 %a7, %a8
  %v3 = add i32 %a9, 1
  br label %b1
b1:
  %v4 = phi i32 [ %v0, %entry ]
  %v5 = phi i32 [ %v1, %entry ]
  %v6 = phi i32 [ %v2, %entry ]
  %v7 = phi i32 [ %v3, %entry ]
  store i32 %v4, ptr %a4, align 4
  store i32 %v5, ptr %a3, align 4
  store i32 %v6, ptr %a2, align 4
  store i32 %v7, ptr %a1, align 4
  ret void
}
