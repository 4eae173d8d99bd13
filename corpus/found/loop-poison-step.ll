; upstream: none known
; shape: loop-vectorize | new poison | symbolic step, logic, store | size 9
; kind: miscompile
; target: opt
; flags: -passes=loop-vectorize
; bad: 11 12 13 14 15 16 17 18 19 20 21 22
; good: 10
; input: i8 5, i8 poison, i8 1, ptr to i8 -10 at 0x10000000001, i8 2
; expect: ptr to i8 5
; got: ptr to i8 poison
define void @f(i8 %a0, i8 %a1, i8 %a2, ptr %a3, i8 %a4) {
entry:
  %v0 = and i8 %a2, 1
  br label %b1
b1:
  %v1 = phi i8 [ %a4, %entry ], [ %v4, %b1 ]
  %v2 = phi i8 [ %a0, %entry ], [ %v3, %b1 ]
  store i8 %v2, ptr %a3, align 1
  %v3 = add i8 %v2, %a1
  %v4 = add i8 %v1, 1
  %v5 = icmp ult i8 %v4, %v0
  br i1 %v5, label %b1, label %b2
b2:
  ret void
}
