; Ordinary code for a vectorizer, by which one of its blocks is told to be common. These are small cases from
; `fuzz generate --pattern chains` that LLVM 22 vectorizes for x86-64.

define void @f0(ptr %a0, ptr noalias %a1) {
  %v0 = getelementptr i32, ptr %a0, i64 10
  %v1 = load i32, ptr %v0, align 1
  %v2 = mul i32 %v1, 255
  %v3 = lshr i32 %v2, 26
  %v4 = getelementptr i32, ptr %a0, i64 6
  %v5 = load i32, ptr %v4, align 1
  %v6 = mul i32 %v5, 5
  %v7 = lshr i32 %v6, 26
  %v8 = getelementptr i32, ptr %a0, i64 5
  %v9 = load i32, ptr %v8, align 1
  %v10 = mul i32 %v9, 255
  %v11 = lshr i32 %v10, 26
  %v12 = getelementptr i32, ptr %a0, i64 2
  %v13 = load i32, ptr %v12, align 1
  %v14 = mul i32 %v13, 255
  %v15 = lshr i32 %v14, 26
  %v16 = getelementptr i32, ptr %a1, i64 2
  store i32 %v3, ptr %v16, align 1
  %v17 = getelementptr i32, ptr %a1, i64 5
  store i32 %v7, ptr %v17, align 1
  %v18 = getelementptr i32, ptr %a1, i64 6
  store i32 %v11, ptr %v18, align 1
  %v19 = getelementptr i32, ptr %a1, i64 7
  store i32 %v15, ptr %v19, align 1
  ret void
}

define void @f1(i16 %a0, i16 %a1, i16 %a2, i16 %a3, ptr %a4) {
  %v0 = trunc i16 %a0 to i8
  %v1 = trunc i16 %a1 to i8
  %v2 = trunc i16 %a2 to i8
  %v3 = trunc i16 %a3 to i8
  %v4 = xor i8 %v3, 9
  %v5 = trunc i16 %a0 to i8
  %v6 = trunc i16 %a1 to i8
  %v7 = trunc i16 %a2 to i8
  %v8 = trunc i16 %a3 to i8
  %v9 = getelementptr inbounds i8, ptr %a4, i64 7
  store i8 %v8, ptr %v9, align 1
  %v10 = getelementptr inbounds i8, ptr %a4, i64 3
  store i8 %v4, ptr %v10, align 1
  %v11 = getelementptr inbounds i8, ptr %a4, i64 5
  store i8 %v6, ptr %v11, align 1
  %v12 = getelementptr inbounds i8, ptr %a4, i64 1
  store i8 %v1, ptr %v12, align 1
  %v13 = getelementptr inbounds i8, ptr %a4, i64 4
  store i8 %v5, ptr %v13, align 1
  %v14 = getelementptr inbounds i8, ptr %a4, i64 2
  store i8 %v2, ptr %v14, align 1
  %v15 = getelementptr inbounds i8, ptr %a4, i64 6
  store i8 %v7, ptr %v15, align 1
  store i8 %v0, ptr %a4, align 1
  ret void
}

define float @f2() {
entry:
  br label %b1
b1:
  %v0 = phi i32 [ 0, %entry ], [ %v5, %b1 ]
  %v1 = phi float [ 1.0, %entry ], [ %v3, %b1 ]
  %v2 = phi float [ 1.0, %entry ], [ %v4, %b1 ]
  %v3 = call nsz reassoc float @llvm.minimum.f32(float %v1, float %v1)
  %v4 = call nsz reassoc float @llvm.minimum.f32(float %v2, float %v2)
  %v5 = add i32 %v0, 1
  %v6 = icmp eq i32 %v5, 3
  br i1 %v6, label %b2, label %b1
b2:
  %v7 = phi float [ %v3, %b1 ]
  %v8 = phi float [ %v4, %b1 ]
  %v9 = fadd nsz reassoc float %v7, %v7
  %v10 = fadd nsz reassoc float %v8, %v9
  %v11 = fadd nsz reassoc float %v8, %v10
  ret float %v11
}

define void @f3(ptr %a0, ptr %a1) {
  %v0 = load float, ptr %a0, align 1
  %v1 = fmul float %v0, 2.0
  %v2 = getelementptr inbounds float, ptr %a0, i64 1
  %v3 = load float, ptr %v2, align 1
  %v4 = fmul float %v3, 2.0
  %v5 = fptoui float %v1 to i32
  %v6 = uitofp i32 %v5 to float
  %v7 = getelementptr inbounds float, ptr %a1, i64 2
  store float %v6, ptr %v7, align 1
  %v8 = fptoui float %v4 to i32
  %v9 = uitofp i32 %v8 to float
  %v10 = getelementptr inbounds float, ptr %a1, i64 3
  store float %v9, ptr %v10, align 1
  ret void
}

define double @f4(ptr %a0) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ 0, %entry ], [ %v12, %b1 ]
  %v1 = mul nsw i64 %v0, 3
  %v2 = getelementptr double, ptr %a0, i64 %v1
  %v3 = getelementptr double, ptr %v2, i64 2
  %v4 = load double, ptr %v3, align 8
  %v5 = fadd nnan nsz double %v4, -0.0
  %v6 = getelementptr double, ptr %v2, i64 3
  %v7 = load double, ptr %v6, align 8
  %v8 = fadd nnan nsz double %v7, -0.0
  %v9 = getelementptr double, ptr %v2, i64 4
  %v10 = load double, ptr %v9, align 8
  %v11 = fadd nnan nsz double %v10, -0.0
  %v12 = add i64 %v0, 1
  %v13 = icmp ult i64 %v12, 3
  br i1 %v13, label %b1, label %b2
b2:
  %v14 = phi double [ %v5, %b1 ]
  %v15 = phi double [ %v8, %b1 ]
  %v16 = phi double [ %v11, %b1 ]
  %v17 = fadd nnan nsz double %v15, %v14
  %v18 = fadd nnan nsz double %v16, %v17
  ret double %v18
}

define double @f5(double %a0, i1 %a1, ptr noalias %a2, ptr noalias %a3, ptr noalias %a4) {
entry:
  %v0 = getelementptr inbounds double, ptr %a2, i64 2
  %v1 = load double, ptr %v0, align 8
  %v2 = load double, ptr %a3, align 8
  %v3 = fadd nnan ninf nsz arcp contract afn reassoc double %v1, %v2
  %v4 = fadd nnan ninf nsz arcp contract afn reassoc double %v3, %a0
  %v5 = fmul nnan ninf nsz arcp contract afn reassoc double %v4, %v3
  %v6 = getelementptr inbounds double, ptr %a2, i64 3
  %v7 = load double, ptr %v6, align 8
  %v8 = getelementptr inbounds double, ptr %a3, i64 1
  %v9 = load double, ptr %v8, align 8
  %v10 = fadd nnan ninf nsz arcp contract afn reassoc double %v7, %v9
  %v11 = fadd nnan ninf nsz arcp contract afn reassoc double %v10, %a0
  %v12 = fmul nnan ninf nsz arcp contract afn reassoc double %v11, %v10
  br i1 %a1, label %b1, label %b2
b1:
  br label %b2
b2:
  %v13 = phi double [ %v5, %entry ], [ %v5, %b1 ]
  %v14 = phi double [ %v12, %entry ], [ %v12, %b1 ]
  store double %v13, ptr %a2, align 8
  %v15 = getelementptr inbounds double, ptr %a2, i64 1
  store double %v14, ptr %v15, align 8
  store double %v12, ptr %a4, align 8
  ret double %v3
}

define void @f6(double %a0, double %a1, double %a2, ptr noalias %a3) {
  %v0 = call nnan nsz double @llvm.maxnum.f64(double %a0, double %a1)
  %v1 = call nnan nsz double @llvm.maxnum.f64(double %a0, double %a2)
  %v2 = call nnan nsz double @llvm.maxnum.f64(double %v0, double -0.0)
  %v3 = fadd nnan nsz double %v0, %a2
  %v4 = fadd nnan nsz double %v2, %v3
  store double %v4, ptr %a3, align 8
  %v5 = call nnan nsz double @llvm.maxnum.f64(double %v1, double -0.0)
  %v6 = fadd nnan nsz double %v1, %a2
  %v7 = fadd nnan nsz double %v5, %v6
  %v8 = getelementptr inbounds double, ptr %a3, i64 1
  store double %v7, ptr %v8, align 8
  %v9 = call nnan nsz double @llvm.maxnum.f64(double %v0, double -0.0)
  %v10 = fadd nnan nsz double %v0, %a2
  %v11 = fadd nnan nsz double %v9, %v10
  %v12 = getelementptr inbounds double, ptr %a3, i64 2
  store double %v11, ptr %v12, align 8
  ret void
}

define void @f7(ptr noalias %a0) {
entry:
  %v0 = shl i64 47, 27
  %v1 = add i64 %v0, 27
  br label %b1
b1:
  %v2 = phi i64 [ 0, %entry ], [ %v9, %b1 ]
  %v3 = phi i64 [ 2048, %entry ], [ %v7, %b1 ]
  %v4 = phi i64 [ %v1, %entry ], [ %v8, %b1 ]
  %v5 = lshr i64 %v3, 57
  %v6 = lshr i64 %v4, 524287
  %v7 = add i64 %v3, %v5
  %v8 = add i64 %v4, %v6
  %v9 = add nuw nsw i64 %v2, 1
  %v10 = icmp eq i64 %v9, 3
  br i1 %v10, label %b2, label %b1
b2:
  %v11 = phi i64 [ %v7, %b1 ]
  %v12 = phi i64 [ %v8, %b1 ]
  %v13 = getelementptr inbounds i64, ptr %a0, i64 1
  store i64 %v11, ptr %v13, align 1
  %v14 = getelementptr inbounds i64, ptr %a0, i64 2
  store i64 %v12, ptr %v14, align 1
  ret void
}

define void @f8(ptr noalias %a0, ptr noalias %a1) {
  %v0 = load double, ptr %a0, align 8
  %v1 = fadd contract double %v0, 0.5
  %v2 = load double, ptr %a0, align 8
  %v3 = fadd contract double %v2, 0.5
  %v4 = load double, ptr %a0, align 8
  %v5 = fadd contract double %v4, 0.5
  %v6 = load double, ptr %a0, align 8
  %v7 = fadd contract double %v6, 0.5
  %v8 = load double, ptr %a0, align 8
  %v9 = fadd contract double %v8, 0.5
  %v10 = load double, ptr %a0, align 8
  %v11 = fadd contract double %v10, 0.5
  %v12 = getelementptr inbounds double, ptr %a1, i64 6
  store double %v1, ptr %v12, align 8
  %v13 = getelementptr inbounds double, ptr %a1, i64 7
  store double %v3, ptr %v13, align 8
  %v14 = getelementptr inbounds double, ptr %a1, i64 8
  store double %v5, ptr %v14, align 8
  %v15 = getelementptr inbounds double, ptr %a1, i64 9
  store double %v7, ptr %v15, align 8
  %v16 = getelementptr inbounds double, ptr %a1, i64 10
  store double %v9, ptr %v16, align 8
  %v17 = getelementptr inbounds double, ptr %a1, i64 11
  store double %v11, ptr %v17, align 8
  ret void
}

define i32 @f9(i64 %a0, ptr %a1) {
  %v0 = and i64 %a0, 7
  %v1 = load i32, ptr %a1, align 4
  %v2 = call i32 @llvm.ctpop.i32(i32 %v1)
  %v3 = mul nsw i64 %v0, 1
  %v4 = getelementptr inbounds i32, ptr %a1, i64 %v3
  %v5 = load i32, ptr %v4, align 4
  %v6 = call i32 @llvm.ctpop.i32(i32 %v5)
  %v7 = mul nsw i64 %v0, 2
  %v8 = getelementptr inbounds i32, ptr %a1, i64 %v7
  %v9 = load i32, ptr %v8, align 4
  %v10 = call i32 @llvm.ctpop.i32(i32 %v9)
  %v11 = mul nsw i64 %v0, 3
  %v12 = getelementptr inbounds i32, ptr %a1, i64 %v11
  %v13 = load i32, ptr %v12, align 4
  %v14 = call i32 @llvm.ctpop.i32(i32 %v13)
  %v15 = add i32 %v2, %v6
  %v16 = add i32 %v10, %v15
  %v17 = add i32 %v16, %v14
  %v18 = add i32 %v17, %v2
  %v19 = add i32 %v18, %v6
  %v20 = add i32 %v19, %v10
  %v21 = add i32 %v20, %v14
  ret i32 %v21
}

define void @f10(i32 %a0, ptr %a1, ptr %a2) {
entry:
  switch i32 %a0, label %b1 [ i32 0, label %b2 i32 1, label %b2 i32 2, label %b1 ]
b1:
  br label %b2
b2:
  %v0 = load double, ptr %a1, align 8
  %v1 = getelementptr inbounds double, ptr %a1, i64 1
  %v2 = load double, ptr %v1, align 8
  %v3 = getelementptr inbounds double, ptr %a1, i64 2
  %v4 = load double, ptr %v3, align 8
  %v5 = getelementptr inbounds double, ptr %a1, i64 3
  %v6 = load double, ptr %v5, align 8
  %v7 = getelementptr inbounds double, ptr %a2, i64 1
  store double %v0, ptr %v7, align 8
  %v8 = getelementptr inbounds double, ptr %a2, i64 2
  store double %v2, ptr %v8, align 8
  %v9 = getelementptr inbounds double, ptr %a2, i64 3
  store double %v4, ptr %v9, align 8
  %v10 = getelementptr inbounds double, ptr %a2, i64 4
  store double %v6, ptr %v10, align 8
  ret void
}

define void @f11(ptr noalias %a0, ptr noalias %a1) {
  %v0 = sitofp i32 1 to float
  %v1 = getelementptr inbounds i32, ptr %a0, i64 2
  %v2 = load i32, ptr %v1, align 4
  %v3 = sitofp i32 %v2 to float
  %v4 = sitofp i32 255 to float
  %v5 = sitofp i32 %v2 to float
  store float %v0, ptr %a1, align 4
  %v6 = getelementptr inbounds float, ptr %a1, i64 1
  store float %v3, ptr %v6, align 4
  %v7 = getelementptr inbounds float, ptr %a1, i64 2
  store float %v4, ptr %v7, align 4
  %v8 = getelementptr inbounds float, ptr %a1, i64 3
  store float %v5, ptr %v8, align 4
  ret void
}

define void @f12(float %a0, ptr %a1) {
  %v0 = fsub nnan ninf nsz arcp contract afn reassoc float 0x7FF0000000000000, 0.0
  %v1 = fsub nnan ninf nsz arcp contract afn reassoc float 0.0, %a0
  %v2 = getelementptr inbounds float, ptr %a1, i64 2
  store float %v1, ptr %v2, align 4
  %v3 = fsub nnan ninf nsz arcp contract afn reassoc float %a0, 0.0
  %v4 = getelementptr inbounds float, ptr %a1, i64 1
  store float %v3, ptr %v4, align 4
  store float %v0, ptr %a1, align 4
  ret void
}

define float @f13(i1 %a0, ptr %a1, ptr noalias %a2) {
entry:
  %v0 = getelementptr float, ptr %a1, i64 3
  %v1 = load float, ptr %v0, align 4
  br i1 %a0, label %b1, label %b2
b1:
  %v2 = load float, ptr %a1, align 4
  %v3 = fsub float %v2, 0x7FF0000000000000
  %v4 = getelementptr float, ptr %a1, i64 1
  %v5 = load float, ptr %v4, align 4
  %v6 = fsub float %v5, 0x7FF0000000000000
  br label %b2
b2:
  %v7 = phi float [ 2.0, %entry ], [ %v3, %b1 ]
  %v8 = phi float [ %v1, %entry ], [ %v6, %b1 ]
  %v9 = getelementptr float, ptr %a1, i64 1
  store float %v8, ptr %v9, align 4
  store float %v7, ptr %a1, align 4
  store float %v8, ptr %a2, align 4
  %v10 = getelementptr i8, ptr %a2, i64 4
  store float %v1, ptr %v10, align 4
  ret float %v7
}

define i32 @f14(i32 %a0, ptr %a1) {
  %v0 = getelementptr inbounds i32, ptr %a1, i64 2
  %v1 = load i32, ptr %v0, align 4
  %v2 = getelementptr inbounds i32, ptr %a1, i64 3
  %v3 = load i32, ptr %v2, align 4
  %v4 = getelementptr inbounds i32, ptr %a1, i64 4
  %v5 = load i32, ptr %v4, align 4
  %v6 = getelementptr inbounds i32, ptr %a1, i64 5
  %v7 = load i32, ptr %v6, align 4
  %v8 = add i32 %v1, %v3
  %v9 = add nsw i32 %v5, %v8
  %v10 = add nuw i32 %v9, %v7
  %v11 = add i32 255, %v10
  %v12 = add i32 %v11, %a0
  ret i32 %v12
}

define void @f15(ptr noalias %a0, ptr %a1) {
  %v0 = getelementptr inbounds float, ptr %a0, i64 5
  %v1 = load float, ptr %v0, align 4
  %v2 = getelementptr inbounds float, ptr %a0, i64 6
  %v3 = load float, ptr %v2, align 4
  %v4 = getelementptr inbounds float, ptr %a0, i64 7
  %v5 = load float, ptr %v4, align 4
  %v6 = getelementptr inbounds float, ptr %a1, i64 2
  store float 0.5, ptr %v6, align 4
  %v7 = getelementptr inbounds float, ptr %a1, i64 1
  store float %v1, ptr %v7, align 4
  %v8 = getelementptr inbounds float, ptr %a1, i64 4
  store float %v3, ptr %v8, align 4
  %v9 = getelementptr inbounds float, ptr %a1, i64 3
  store float %v5, ptr %v9, align 4
  ret void
}

define void @f16(float %a0, ptr %a1) {
  %v0 = load float, ptr %a1, align 4
  %v1 = fmul nnan ninf nsz arcp contract afn reassoc float 2.0, %v0
  %v2 = fadd nnan ninf nsz arcp contract afn reassoc float %v1, %a0
  %v3 = fmul nnan ninf nsz arcp contract afn reassoc float %v2, 1.0
  %v4 = fmul nnan ninf nsz arcp contract afn reassoc float 2.0, 0.5
  %v5 = fadd nnan ninf nsz arcp contract afn reassoc float 3.0, %v4
  %v6 = fmul nnan ninf nsz arcp contract afn reassoc float -0.0, %v5
  %v7 = fmul nnan ninf nsz arcp contract afn reassoc float %v6, %a0
  %v8 = fadd nnan ninf nsz arcp contract afn reassoc float 1.0, 1.0
  %v9 = fmul nnan ninf nsz arcp contract afn reassoc float %v8, -1.0
  %v10 = fmul nnan ninf nsz arcp contract afn reassoc float %a0, %v9
  %v11 = fadd nnan ninf nsz arcp contract afn reassoc float %v3, 0x7FF0000000000000
  %v12 = fmul nnan ninf nsz arcp contract afn reassoc float %v11, 2.0
  %v13 = fmul nnan ninf nsz arcp contract afn reassoc float %v12, %a0
  %v14 = fadd nnan ninf nsz arcp contract afn reassoc float %v3, 0x7FF0000000000000
  %v15 = fmul nnan ninf nsz arcp contract afn reassoc float %v14, 2.0
  %v16 = fmul nnan ninf nsz arcp contract afn reassoc float %v15, %a0
  store float %v7, ptr %a1, align 4
  %v17 = getelementptr float, ptr %a1, i64 1
  store float %v10, ptr %v17, align 4
  %v18 = getelementptr float, ptr %a1, i64 2
  store float %v13, ptr %v18, align 4
  %v19 = getelementptr float, ptr %a1, i64 3
  store float %v16, ptr %v19, align 4
  ret void
}

define i8 @f17(ptr %a0) {
  %v0 = load i8, ptr %a0, align 1
  %v1 = getelementptr i8, ptr %a0, i64 1
  %v2 = load i8, ptr %v1, align 1
  %v3 = getelementptr i8, ptr %a0, i64 2
  %v4 = load i8, ptr %v3, align 1
  %v5 = getelementptr i8, ptr %a0, i64 3
  %v6 = load i8, ptr %v5, align 1
  %v7 = icmp ule i8 %v0, %v2
  %v8 = select i1 %v7, i8 %v0, i8 %v2
  %v9 = icmp ult i8 %v8, %v4
  %v10 = select i1 %v9, i8 %v8, i8 %v4
  %v11 = icmp ult i8 %v10, %v6
  %v12 = select i1 %v11, i8 %v10, i8 %v6
  ret i8 %v12
}

define void @f18(ptr %a0, ptr %a1) {
entry:
  br label %b1
b1:
  %v0 = phi i32 [ 0, %entry ], [ %v8, %b1 ]
  %v1 = sext i32 %v0 to i64
  %v2 = mul nsw i64 %v1, 2
  %v3 = getelementptr inbounds i16, ptr %a0, i64 %v2
  %v4 = getelementptr inbounds i16, ptr %v3, i64 1
  %v5 = load i16, ptr %v4, align 1
  %v6 = getelementptr inbounds i16, ptr %v3, i64 2
  %v7 = load i16, ptr %v6, align 1
  %v8 = add nuw nsw i32 %v0, 1
  %v9 = icmp eq i32 %v8, 2
  br i1 %v9, label %b2, label %b1
b2:
  %v10 = phi i16 [ %v5, %b1 ]
  %v11 = phi i16 [ %v7, %b1 ]
  %v12 = getelementptr inbounds i16, ptr %a1, i64 1
  store i16 %v10, ptr %v12, align 1
  %v13 = getelementptr inbounds i16, ptr %a1, i64 2
  store i16 %v11, ptr %v13, align 1
  ret void
}

define void @f19(ptr %a0) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ 0, %entry ], [ %v1, %b1 ]
  %v1 = add i64 %v0, 1
  %v2 = icmp eq i64 %v1, 3
  br i1 %v2, label %b2, label %b1
b2:
  %v3 = getelementptr inbounds i64, ptr %a0, i64 2
  %v4 = load i64, ptr %v3, align 8
  store i64 %v4, ptr %a0, align 8
  %v5 = getelementptr inbounds i64, ptr %a0, i64 3
  %v6 = load i64, ptr %v5, align 8
  %v7 = getelementptr inbounds i64, ptr %a0, i64 1
  store i64 %v6, ptr %v7, align 8
  %v8 = getelementptr inbounds i64, ptr %a0, i64 4
  %v9 = load i64, ptr %v8, align 8
  %v10 = getelementptr inbounds i64, ptr %a0, i64 2
  store i64 %v9, ptr %v10, align 8
  %v11 = getelementptr inbounds i64, ptr %a0, i64 5
  %v12 = load i64, ptr %v11, align 8
  %v13 = getelementptr inbounds i64, ptr %a0, i64 3
  store i64 %v12, ptr %v13, align 8
  %v14 = getelementptr inbounds i64, ptr %a0, i64 6
  %v15 = load i64, ptr %v14, align 8
  %v16 = getelementptr inbounds i64, ptr %a0, i64 4
  store i64 %v15, ptr %v16, align 8
  ret void
}

declare float @llvm.minimum.f32(float, float)
declare double @llvm.maxnum.f64(double, double)
declare i32 @llvm.ctpop.i32(i32)
