; upstream: none known
; shape: slp-vectorizer | signal | add extreme load phi store | size 31
; kind: crash
; target: opt
; flags: -passes=slp-vectorizer -mtriple=aarch64-unknown-linux-gnu
; bad: 21 22
; good: 18 19 20
define void @f(i16 %a0, i16 %a1, ptr %a2, ptr %a3, ptr %a4, i16 %a5, i16 %a6, i16 %a7) {
entry:
  %v0 = call i16 @llvm.smax.i16(i16 %a6, i16 %a5)
  %v1 = getelementptr i16, ptr %a2, i64 2
  %v2 = load i16, ptr %v1, align 4
  %v3 = call i16 @llvm.smax.i16(i16 %v2, i16 %v2)
  %v4 = getelementptr i16, ptr %a2, i64 3
  %v5 = load i16, ptr %v4, align 4
  %v6 = call i16 @llvm.smax.i16(i16 %v5, i16 %v5)
  switch i16 %a0, label %b1 [ i16 0, label %b2 i16 1, label %b2 i16 -1, label %b1 ]
b1:
  %v7 = load i16, ptr %a3, align 4
  %v8 = add i16 %v7, %a7
  %v9 = getelementptr i16, ptr %a3, i64 1
  %v10 = load i16, ptr %v9, align 4
  %v11 = add i16 %v10, %a1
  %v12 = getelementptr i16, ptr %a3, i64 2
  %v13 = load i16, ptr %v12, align 4
  %v14 = add i16 %v13, %a1
  %v15 = getelementptr i16, ptr %a3, i64 3
  %v16 = load i16, ptr %v15, align 4
  %v17 = add i16 %v16, %a1
  br label %b2
b2:
  %v18 = phi i16 [ %v0, %entry ], [ %v0, %entry ], [ %v8, %b1 ]
  %v19 = phi i16 [ 0, %entry ], [ 0, %entry ], [ %v11, %b1 ]
  %v20 = phi i16 [ %v3, %entry ], [ %v3, %entry ], [ %v14, %b1 ]
  %v21 = phi i16 [ %v6, %entry ], [ %v6, %entry ], [ %v17, %b1 ]
  %v22 = getelementptr i16, ptr %a4, i64 -1
  store i16 %v20, ptr %v22, align 4
  store i16 %v21, ptr %a4, align 4
  %v23 = getelementptr i16, ptr %a4, i64 1
  store i16 %v18, ptr %v23, align 4
  %v24 = getelementptr i16, ptr %a4, i64 2
  store i16 %v19, ptr %v24, align 4
  ret void
}

declare i16 @llvm.smax.i16(i16, i16)
