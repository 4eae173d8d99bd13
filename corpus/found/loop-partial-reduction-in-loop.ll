; upstream: none known
; shape: loop-vectorize | signal | reduction by add, reduction by sub, mul | size 11
; kind: crash
; target: opt
; flags: -passes=loop-vectorize -mtriple=aarch64-unknown-linux-gnu -mattr=+dotprod,+i8mm,+fullfp16 -prefer-inloop-reductions
; bad: 22
; good: 12 13 14 15 16 17 18 19 20 21
define i16 @f(i16 %a0, i8 %a1, i8 %a2, i8 %a3, i8 %a4) {
entry:
  br label %b1
b1:
  %v0 = phi i8 [ %a1, %entry ], [ %v7, %b1 ]
  %v1 = phi i16 [ %a0, %entry ], [ %v6, %b1 ]
  %v2 = zext i8 %a2 to i16
  %v3 = add i16 %v2, %v1
  %v4 = zext i8 %a3 to i16
  %v5 = mul i16 %v4, 0
  %v6 = sub i16 %v3, %v5
  %v7 = add i8 %v0, 1
  %v8 = icmp eq i8 %v7, %a4
  br i1 %v8, label %b2, label %b1
b2:
  ret i16 %v6
}
