; upstream: none known
; shape: loop-vectorize | new UB | reduction by add, reduction by and, logic, store | size 9
; kind: miscompile
; target: opt
; flags: -passes=loop-vectorize -mtriple=aarch64-unknown-linux-gnu
; bad: 18 19 20 21 22
; good:
; input: i8 poison, ptr to i8 0 at 0x20000000000, i8 2, i8 0, i8 0
; expect: void
; got: UB
define void @f(i8 %a0, ptr %a1, i8 %a2, i8 %a3, i8 %a4) {
entry:
  br label %b1
b1:
  %v0 = phi i8 [ %a4, %entry ], [ %v4, %b1 ]
  %v1 = phi i8 [ %a0, %entry ], [ %v3, %b1 ]
  store i8 %v1, ptr %a1, align 4
  %v2 = and i8 %v1, 1
  %v3 = add i8 %v2, %a3
  %v4 = add i8 %v0, 1
  %v5 = icmp eq i8 %v4, %a2
  br i1 %v5, label %b2, label %b1
b2:
  ret void
}
