; upstream: none known
; shape: slp-vectorizer | invalid IR | add load logic mul phi | size 49
; kind: crash
; target: opt
; flags: -passes=slp-vectorizer -mtriple=x86_64-unknown-linux-gnu -slp-threshold=-99
; bad: 22
; good: 10 11 12 13 14 15 16 17 18 19 20 21
define i64 @f(ptr %a0, ptr %a1, ptr %a2, ptr %a3, i64 %a4, i64 %a5, i64 %a6, i64 %a7, i64 %a8, i64 %a9, i64 %a10, i64 %a11, i64 %a12, i64 %a13, i64 %a14, i64 %a15, i64 %a16, i64 %a17, i1 %a18, i64 %a19, i64 %a20, i64 %a21, i64 %a22, i64 %a23, i64 %a24) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ %a4, %entry ], [ %v17, %b1 ]
  %v1 = phi i64 [ %a5, %entry ], [ %v18, %b1 ]
  %v2 = phi i64 [ %a6, %entry ], [ %v19, %b1 ]
  %v3 = phi i64 [ %a7, %entry ], [ %v20, %b1 ]
  %v4 = phi i64 [ %a8, %entry ], [ %v21, %b1 ]
  %v5 = phi i64 [ %a9, %entry ], [ %v22, %b1 ]
  %v6 = load i64, ptr %a3, align 8
  %v7 = load i64, ptr %a2, align 8
  %v8 = add i64 %v7, %a10
  %v9 = load i64, ptr %a1, align 8
  %v10 = add i64 %v9, %a11
  %v11 = load i64, ptr %a0, align 8
  %v12 = add i64 %v11, %a12
  %v13 = add i64 %v12, %a13
  %v14 = mul i64 %v6, %a14
  %v15 = add i64 %v6, %a15
  %v16 = add i64 %v7, %a16
  %v17 = or i64 %v0, %v8
  %v18 = or i64 %v10, %v1
  %v19 = or i64 %v2, %v13
  %v20 = or i64 %v3, %v14
  %v21 = or i64 %v15, %v4
  %v22 = or i64 %a17, %v16
  br i1 %a18, label %b2, label %b1
b2:
  %v23 = phi i64 [ %v17, %b1 ]
  %v24 = phi i64 [ %v18, %b1 ]
  %v25 = phi i64 [ %v19, %b1 ]
  %v26 = phi i64 [ %v20, %b1 ]
  %v27 = phi i64 [ %v21, %b1 ]
  %v28 = phi i64 [ %v5, %b1 ]
  %v29 = add i64 %v23, %a19
  %v30 = add i64 %v24, %a20
  %v31 = add i64 %a21, %v25
  %v32 = add i64 %a22, %v26
  %v33 = add i64 %v27, %a23
  %v34 = add i64 %v28, %a24
  br label %b3
b3:
  %v35 = phi i64 [ %v29, %b2 ]
  %v36 = phi i64 [ %v30, %b2 ]
  %v37 = phi i64 [ %v31, %b2 ]
  %v38 = phi i64 [ %v32, %b2 ]
  %v39 = phi i64 [ %v33, %b2 ]
  %v40 = phi i64 [ %v34, %b2 ]
  %v41 = add i64 %v35, %v36
  %v42 = add i64 %v41, %v37
  %v43 = add i64 %v42, %v38
  %v44 = add i64 %v39, %v43
  %v45 = add i64 %v44, %v40
  ret i64 %v45
}
