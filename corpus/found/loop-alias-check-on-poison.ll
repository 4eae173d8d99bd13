; upstream: none known
; shape: loop-vectorize | new UB | conditional store, store | size 10
; kind: miscompile
; target: opt
; flags: -passes=loop-vectorize -force-vector-width=2
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: i8 2, ptr poison, i8 32, ptr to i8 1, i8 0, i8 0, memory holds [0 x i8] zeroinitializer at 0x10000000000
; expect: void
; got: UB
define void @f(i8 %a0, ptr %a1, i8 %a2, ptr %a3, i8 %a4, i8 %a5) {
entry:
  br label %b1
b1:
  %v0 = phi i8 [ %a4, %entry ], [ %v3, %b3 ]
  %v1 = load i8, ptr %a3, align 1
  %v2 = icmp eq i8 %a5, %v1
  br i1 %v2, label %b2, label %b3
b2:
  store i8 %a2, ptr %a1, align 1
  br label %b3
b3:
  %v3 = add i8 %v0, 1
  %v4 = icmp eq i8 %v3, %a0
  br i1 %v4, label %b4, label %b1
b4:
  ret void
}
