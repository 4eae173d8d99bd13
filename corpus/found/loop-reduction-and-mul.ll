; upstream: none known
; shape: loop-vectorize | signal | reduction by and, reduction by mul, logic, mul | size 9
; kind: crash
; target: opt
; flags: -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu
; bad: 22
; good: 18 19 20 21
define i8 @f(i16 %a0, i16 %a1, i16 %a2) {
entry:
  br label %b1
b1:
  %v0 = phi i16 [ %a2, %entry ], [ %v4, %b1 ]
  %v1 = phi i16 [ %a1, %entry ], [ %v3, %b1 ]
  %v2 = and i16 %v1, 255
  %v3 = mul i16 %v2, 0
  %v4 = add i16 %v0, 1
  %v5 = icmp eq i16 %v4, %a0
  br i1 %v5, label %b2, label %b1
b2:
  %v6 = trunc i16 %v3 to i8
  ret i8 %v6
}
