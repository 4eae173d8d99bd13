; upstream: none known
; shape: loop-vectorize | wrong value | reduction by select, select | size 11
; kind: miscompile
; target: opt
; flags: -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu
; bad: 14 22
; good: 10 11 12 13 15 16 17 18 19 20 21
; input: i32 4, ptr to <4 x i32> <i32 20, i32 poison, i32 11, i32 21>, i32 0, i64 4294967296, i32 4, i64 0
; expect: i64 0
; got: i64 undef
define i64 @f(i32 %a0, ptr %a1, i32 %a2, i64 %a3, i32 %a4, i64 %a5) {
entry:
  br label %b1
b1:
  %v0 = phi i32 [ %a2, %entry ], [ %v7, %b1 ]
  %v1 = phi i64 [ %a3, %entry ], [ %v6, %b1 ]
  %v2 = zext i32 %v0 to i64
  %v3 = getelementptr i32, ptr %a1, i64 %v2
  %v4 = load i32, ptr %v3, align 4
  %v5 = icmp eq i32 %v4, %a4
  %v6 = select i1 %v5, i64 %v1, i64 %a5
  %v7 = add i32 %v0, 1
  %v8 = icmp eq i32 %v7, %a0
  br i1 %v8, label %b2, label %b1
b2:
  ret i64 %v6
}
