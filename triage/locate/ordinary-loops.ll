; Ordinary code for a vectorizer, by which one of its blocks is told to be common. These are small cases from
; `fuzz generate --pattern loops` that LLVM 22 vectorizes for x86-64.

define i16 @f0(i16 %a0, ptr %a1) {
entry:
  br label %b1
b1:
  %v0 = phi i32 [ 0, %entry ], [ %v5, %b1 ]
  %v1 = phi i16 [ %a0, %entry ], [ %v4, %b1 ]
  %v2 = getelementptr inbounds i16, ptr %a1, i64 1
  %v3 = load i16, ptr %v2, align 2
  %v4 = xor i16 %v1, %v3
  %v5 = add nsw i32 %v0, 1
  %v6 = icmp ne i32 %v5, 12
  br i1 %v6, label %b1, label %b2
b2:
  %v7 = phi i16 [ %v4, %b1 ]
  ret i16 %v7
}

define float @f1(ptr align 4 dereferenceable(160) %a0, ptr align 4 dereferenceable(160) %a1) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ 0, %entry ], [ %v8, %b1 ]
  %v1 = phi float [ 0.0, %entry ], [ %v7, %b1 ]
  %v2 = getelementptr inbounds float, ptr %a0, i64 %v0
  %v3 = load float, ptr %v2, align 4
  %v4 = getelementptr inbounds float, ptr %a1, i64 %v0
  %v5 = load float, ptr %v4, align 4
  %v6 = fsub nsz reassoc float %v1, %v3
  %v7 = fsub nsz reassoc float %v6, %v5
  %v8 = add nuw nsw i64 %v0, 1
  %v9 = icmp eq i64 %v8, 40
  br i1 %v9, label %b2, label %b1
b2:
  br label %b3
b3:
  %v10 = phi float [ %v7, %b2 ]
  ret float %v10
}

define i32 @f2(double %a0, i32 %a1, i64 %a2, ptr noalias %a3) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ 0, %entry ], [ %v10, %b2 ]
  %v1 = phi i32 [ %a1, %entry ], [ %v4, %b2 ]
  %v2 = icmp sgt i64 %v0, %a2
  br i1 %v2, label %b4, label %b2
b2:
  %v3 = icmp ult i64 %v0, 17592186044415
  %v4 = select i1 %v3, i32 %v1, i32 1
  %v5 = add nsw i64 %v0, 5
  %v6 = getelementptr double, ptr %a3, i64 %v5
  %v7 = load double, ptr %v6, align 8
  %v8 = fadd double %v7, %a0
  %v9 = getelementptr double, ptr %a3, i64 %v0
  store double %v8, ptr %v9, align 8
  %v10 = add nsw i64 %v0, 1
  %v11 = icmp ne i64 %v10, 33
  br i1 %v11, label %b1, label %b3
b3:
  br label %b4
b4:
  %v12 = phi i32 [ 1, %b1 ], [ %v4, %b3 ]
  ret i32 %v12
}

define void @f3(ptr noalias %a0, ptr noalias %a1) {
entry:
  br label %b1
b1:
  %v0 = phi i32 [ 0, %entry ], [ %v6, %b1 ]
  %v1 = zext i32 %v0 to i64
  %v2 = mul nuw nsw i64 %v1, 3
  %v3 = getelementptr inbounds i8, ptr %a0, i64 %v2
  %v4 = load i8, ptr %v3, align 1
  %v5 = getelementptr inbounds i8, ptr %a1, i64 %v1
  store i8 %v4, ptr %v5, align 1
  %v6 = add nuw nsw i32 %v0, 1
  %v7 = icmp eq i32 %v6, 65
  br i1 %v7, label %b2, label %b1
b2:
  ret void
}

define void @f4(i8 %a0, ptr %a1, ptr %a2) {
entry:
  %v0 = zext i8 %a0 to i16
  %v1 = icmp ugt i16 %v0, 0
  br i1 %v1, label %b1, label %b3
b1:
  %v2 = zext i16 %v0 to i64
  br label %b2
b2:
  %v3 = phi i16 [ %v0, %b1 ], [ %v5, %b2 ]
  %v4 = phi i32 [ 2147483647, %b1 ], [ %v9, %b2 ]
  %v5 = add i16 %v3, -1
  %v6 = zext i16 %v5 to i64
  %v7 = sub nsw i64 %v2, %v6
  %v8 = getelementptr inbounds i32, ptr %a1, i64 %v7
  %v9 = load i32, ptr %v8, align 4
  %v10 = add i32 %v4, 2147483647
  %v11 = getelementptr inbounds i32, ptr %a2, i64 %v6
  store i32 %v10, ptr %v11, align 4
  %v12 = icmp ugt i16 %v5, 0
  br i1 %v12, label %b2, label %b3
b3:
  ret void
}

define void @f5(ptr %a0, ptr %a1) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ 0, %entry ], [ %v11, %b1 ]
  %v1 = getelementptr inbounds i8, ptr %a0, i64 %v0
  %v2 = load i8, ptr %v1, align 1
  %v3 = sext i8 %v2 to i32
  %v4 = shl i32 %v3, 3
  %v5 = getelementptr inbounds i8, ptr %a1, i64 %v0
  %v6 = load i8, ptr %v5, align 1
  %v7 = zext i8 %v6 to i32
  %v8 = sub i32 %v4, %v7
  %v9 = trunc i32 %v8 to i8
  %v10 = getelementptr inbounds i8, ptr %a1, i64 %v0
  store i8 %v9, ptr %v10, align 1
  %v11 = add nuw i64 %v0, 1
  %v12 = icmp ult i64 %v11, 16
  br i1 %v12, label %b1, label %b2
b2:
  br label %b3
b3:
  ret void
}

define i16 @f6(i16 %a0, i16 %a1, i32 %a2) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ 0, %entry ], [ %v7, %b1 ]
  %v1 = phi i32 [ %a2, %entry ], [ %v5, %b1 ]
  %v2 = phi i16 [ %a0, %entry ], [ %v6, %b1 ]
  %v3 = zext i16 %v2 to i32
  %v4 = and i32 %v1, 65535
  %v5 = and i32 %v4, %v3
  %v6 = sub i16 %v2, %a1
  %v7 = add nsw i64 %v0, 1
  %v8 = icmp eq i64 %v7, 32
  br i1 %v8, label %b2, label %b1
b2:
  br label %b3
b3:
  %v9 = phi i32 [ %v5, %b2 ]
  %v10 = trunc i32 %v9 to i16
  ret i16 %v10
}

define void @f7(i32 %a0, i32 %a1, ptr noalias %a2, ptr noalias %a3) {
entry:
  %v0 = icmp ult i32 %a0, %a1
  %v1 = select i1 %v0, i32 %a0, i32 %a1
  br label %b1
b1:
  %v2 = phi i32 [ 0, %entry ], [ %v9, %b1 ]
  %v3 = zext i32 %v2 to i64
  %v4 = urem i64 %v3, 4
  %v5 = getelementptr i32, ptr %a2, i64 %v4
  %v6 = getelementptr i32, ptr %a3, i64 %v3
  %v7 = load i32, ptr %v6, align 4
  %v8 = add i32 %a1, %v7
  store i32 %v8, ptr %v5, align 4
  %v9 = add nuw nsw i32 %v2, 1
  %v10 = icmp eq i32 %v9, %v1
  br i1 %v10, label %b2, label %b1
b2:
  ret void
}

define i8 @f8(i32 %a0, ptr noalias %a1) {
entry:
  %v0 = icmp sgt i32 %a0, 0
  br i1 %v0, label %b1, label %b3
b1:
  %v1 = zext i32 %a0 to i64
  br label %b2
b2:
  %v2 = phi i32 [ 0, %b1 ], [ %v7, %b2 ]
  %v3 = sext i32 %v2 to i64
  %v4 = sub nsw i64 %v1, %v3
  %v5 = getelementptr inbounds i8, ptr %a1, i64 %v4
  %v6 = load i8, ptr %v5, align 1
  %v7 = add nuw nsw i32 %v2, 1
  %v8 = icmp slt i32 %v7, %a0
  br i1 %v8, label %b2, label %b3
b3:
  %v9 = phi i8 [ 1, %entry ], [ %v6, %b2 ]
  ret i8 %v9
}

define i64 @f9(ptr align 8 dereferenceable(64) %a0) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ 0, %entry ], [ %v4, %b1 ]
  %v1 = getelementptr inbounds i64, ptr %a0, i64 %v0
  %v2 = load i64, ptr %v1, align 1
  %v3 = add nuw i64 %v2, 16777216
  %v4 = add nuw nsw i64 %v0, 1
  %v5 = icmp eq i64 %v4, 8
  br i1 %v5, label %b2, label %b1
b2:
  %v6 = phi i64 [ %v3, %b1 ]
  ret i64 %v6
}

define void @f10(i32 %a0, i32 %a1, ptr %a2, ptr %a3) {
entry:
  %v0 = add i32 %a0, 2
  %v1 = icmp ugt i32 %v0, 0
  br i1 %v1, label %b1, label %b4
b1:
  br label %b2
b2:
  %v2 = phi i32 [ 0, %b1 ], [ %v9, %b3 ]
  %v3 = zext i32 %v2 to i64
  %v4 = icmp uge i32 %v2, %a1
  br i1 %v4, label %b4, label %b3
b3:
  %v5 = getelementptr i32, ptr %a2, i64 %v3
  %v6 = load i32, ptr %v5, align 1
  %v7 = icmp ne i32 %v6, 77
  call void @llvm.assume(i1 %v7)
  %v8 = getelementptr i32, ptr %a3, i64 %v3
  store i32 %v6, ptr %v8, align 1
  %v9 = add nuw nsw i32 %v2, 1
  %v10 = icmp eq i32 %v9, %v0
  br i1 %v10, label %b4, label %b2
b4:
  ret void
}

define void @f11(i8 %a0, ptr %a1, ptr %a2) {
entry:
  br label %b1
b1:
  %v0 = phi i8 [ 0, %entry ], [ %v7, %b1 ]
  %v1 = sext i8 %v0 to i64
  %v2 = getelementptr inbounds i32, ptr %a1, i64 %v1
  %v3 = load i32, ptr %v2, align 4
  %v4 = ashr exact i32 %v3, 5
  %v5 = ashr i32 %v4, 1
  %v6 = getelementptr inbounds i32, ptr %a2, i64 %v1
  store i32 %v5, ptr %v6, align 4
  %v7 = add i8 %v0, 1
  %v8 = icmp ne i8 %v7, %a0
  br i1 %v8, label %b1, label %b2
b2:
  br label %b3
b3:
  ret void
}

define double @f12(i16 %a0, ptr noalias %a1, ptr noalias %a2, ptr noalias %a3) {
entry:
  %v0 = and i16 %a0, 63
  %v1 = icmp ugt i16 %v0, 0
  br i1 %v1, label %b1, label %b3
b1:
  br label %b2
b2:
  %v2 = phi i16 [ 0, %b1 ], [ %v10, %b2 ]
  %v3 = phi double [ 1.0, %b1 ], [ %v9, %b2 ]
  %v4 = zext i16 %v2 to i64
  %v5 = getelementptr inbounds double, ptr %a1, i64 %v4
  %v6 = load double, ptr %v5, align 8
  %v7 = getelementptr inbounds double, ptr %a2, i64 %v4
  %v8 = load double, ptr %v7, align 8
  %v9 = call nnan nsz reassoc double @llvm.fmuladd.f64(double %v8, double 0xFFF0000000000000, double %v3)
  %v10 = add nuw i16 %v2, 2
  %v11 = icmp ult i16 %v10, %v0
  br i1 %v11, label %b2, label %b3
b3:
  %v12 = phi double [ -0.0, %entry ], [ %v6, %b2 ]
  %v13 = phi double [ 1.0, %entry ], [ %v9, %b2 ]
  store double %v13, ptr %a3, align 8
  ret double %v12
}

define void @f13(i64 %a0, ptr noalias %a1, ptr noalias %a2) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ 0, %entry ], [ %v5, %b1 ]
  %v1 = getelementptr inbounds float, ptr %a1, i64 %v0
  %v2 = load float, ptr %v1, align 4
  %v3 = add nsw i64 %v0, 8
  %v4 = getelementptr inbounds float, ptr %a2, i64 %v3
  store float %v2, ptr %v4, align 4
  %v5 = add nuw nsw i64 %v0, 1
  %v6 = icmp eq i64 %v5, %a0
  br i1 %v6, label %b2, label %b1
b2:
  ret void
}

define i32 @f14(ptr noalias %a0, ptr noalias %a1, ptr noalias %a2) {
entry:
  br label %b1
b1:
  %v0 = phi i32 [ 65, %entry ], [ %v1, %b2 ]
  %v1 = add nsw i32 %v0, -1
  %v2 = icmp eq i32 %v0, 0
  br i1 %v2, label %b3, label %b2
b2:
  %v3 = sext i32 %v1 to i64
  %v4 = getelementptr inbounds float, ptr %a0, i64 %v3
  %v5 = load float, ptr %v4, align 1
  %v6 = add nsw i64 %v3, 2
  %v7 = getelementptr inbounds float, ptr %a1, i64 %v6
  store float %v5, ptr %v7, align 1
  br label %b1
b3:
  %v8 = phi i32 [ 0, %b1 ]
  %v9 = phi float [ 100.0, %b1 ]
  store float %v9, ptr %a2, align 1
  ret i32 %v8
}

define double @f15(double %a0, i32 %a1, ptr noalias %a2, ptr noalias %a3) {
entry:
  %v0 = and i32 %a1, 127
  br label %b1
b1:
  %v1 = phi i32 [ 0, %entry ], [ %v8, %b1 ]
  %v2 = phi double [ %a0, %entry ], [ %v7, %b1 ]
  %v3 = zext i32 %v1 to i64
  %v4 = getelementptr inbounds double, ptr %a2, i64 %v3
  %v5 = load double, ptr %v4, align 8
  %v6 = fmul reassoc double %v5, %v5
  %v7 = call reassoc double @llvm.fmuladd.f64(double %v6, double 0xFFF0000000000000, double %v2)
  %v8 = add nuw nsw i32 %v1, 1
  %v9 = icmp eq i32 %v8, %v0
  br i1 %v9, label %b2, label %b1
b2:
  %v10 = phi double [ %v7, %b1 ]
  %v11 = phi i32 [ %v8, %b1 ]
  store i32 %v11, ptr %a3, align 4
  ret double %v10
}

define i1 @f16(i64 %a0, ptr %a1) {
entry:
  %v0 = icmp ugt i64 %a0, 0
  br i1 %v0, label %b1, label %b4
b1:
  br label %b2
b2:
  %v1 = phi i64 [ 0, %b1 ], [ %v11, %b2 ]
  %v2 = phi i1 [ true, %b1 ], [ %v10, %b2 ]
  %v3 = phi i32 [ 2, %b1 ], [ %v4, %b2 ]
  %v4 = trunc i64 %v1 to i32
  %v5 = add i32 %v4, 1
  %v6 = zext i32 %v5 to i64
  %v7 = getelementptr inbounds i32, ptr %a1, i64 %v6
  %v8 = load i32, ptr %v7, align 4
  %v9 = icmp slt i32 %v3, %v8
  %v10 = and i1 %v2, %v9
  %v11 = add i64 %v1, 1
  %v12 = icmp eq i64 %v11, %a0
  br i1 %v12, label %b3, label %b2
b3:
  br label %b4
b4:
  %v13 = phi i1 [ true, %entry ], [ %v10, %b3 ]
  ret i1 %v13
}

define void @f17(i32 %a0, ptr noalias %a1, ptr noalias %a2) {
entry:
  %v0 = icmp sgt i32 %a0, 0
  br i1 %v0, label %b1, label %b5
b1:
  br label %b2
b2:
  %v1 = phi i32 [ 0, %b1 ], [ %v11, %b4 ]
  %v2 = icmp eq i32 %v1, %a0
  br i1 %v2, label %b3, label %b4
b3:
  br label %b5
b4:
  %v3 = sext i32 %v1 to i64
  %v4 = getelementptr i32, ptr %a1, i64 %v3
  %v5 = mul nuw nsw i64 %v3, 3
  %v6 = getelementptr i32, ptr %a2, i64 %v5
  %v7 = load i32, ptr %v6, align 4
  %v8 = add i32 %v7, %v1
  %v9 = load i32, ptr %v4, align 4
  %v10 = add i32 %v9, %v8
  store i32 %v10, ptr %v4, align 4
  %v11 = add nuw nsw i32 %v1, 1
  br label %b2
b5:
  ret void
}

define void @f18(double %a0, i32 %a1, ptr align 8 dereferenceable(248) %a2) {
entry:
  br label %b1
b1:
  %v0 = phi i32 [ 0, %entry ], [ %v6, %b3 ]
  %v1 = zext i32 %v0 to i64
  %v2 = icmp sgt i32 %v0, %a1
  br i1 %v2, label %b2, label %b3
b2:
  %v3 = getelementptr double, ptr %a2, i64 %v1
  %v4 = load double, ptr %v3, align 8
  %v5 = fmul double %v4, %a0
  store double %v5, ptr %v3, align 8
  br label %b3
b3:
  %v6 = add nuw nsw i32 %v0, 1
  %v7 = icmp eq i32 %v6, 31
  br i1 %v7, label %b4, label %b1
b4:
  ret void
}

define i1 @f19(i1 %a0, ptr %a1) {
entry:
  %v0 = zext i8 -1 to i64
  %v1 = icmp ugt i64 %v0, 0
  br i1 %v1, label %b1, label %b3
b1:
  %v2 = getelementptr inbounds i32, ptr %a1, i64 %v0
  br label %b2
b2:
  %v3 = phi i64 [ 0, %b1 ], [ %v9, %b2 ]
  %v4 = phi i1 [ %a0, %b1 ], [ %v8, %b2 ]
  %v5 = phi ptr [ %a1, %b1 ], [ %v10, %b2 ]
  %v6 = trunc i64 %v3 to i32
  %v7 = icmp slt i32 %v6, %v6
  %v8 = xor i1 %v4, %v7
  %v9 = add nuw nsw i64 %v3, 1
  %v10 = getelementptr inbounds i32, ptr %v5, i64 1
  %v11 = icmp ne ptr %v10, %v2
  br i1 %v11, label %b2, label %b3
b3:
  %v12 = phi i1 [ true, %entry ], [ %v8, %b2 ]
  ret i1 %v12
}

define i32 @f20(i32 %a0, ptr noalias %a1, ptr noalias %a2) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ 0, %entry ], [ %v8, %b1 ]
  %v1 = phi i32 [ %a0, %entry ], [ %v7, %b1 ]
  %v2 = getelementptr inbounds i64, ptr %a1, i64 %v0
  %v3 = load i64, ptr %v2, align 8
  %v4 = getelementptr inbounds i64, ptr %a2, i64 %v0
  %v5 = load i64, ptr %v4, align 8
  %v6 = icmp sgt i64 %v3, %v5
  %v7 = select i1 %v6, i32 %v1, i32 0
  %v8 = add i64 %v0, 1
  %v9 = icmp eq i64 %v8, 8
  br i1 %v9, label %b2, label %b1
b2:
  %v10 = phi i32 [ %v7, %b1 ]
  ret i32 %v10
}

define void @f21(i64 %a0, ptr %a1, ptr %a2) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ 0, %entry ], [ %v7, %b1 ]
  %v1 = phi i8 [ 4, %entry ], [ %v6, %b1 ]
  %v2 = zext i8 %v1 to i64
  %v3 = getelementptr i32, ptr %a1, i64 %v2
  %v4 = load i32, ptr %v3, align 4
  %v5 = getelementptr i32, ptr %a2, i64 %v0
  store i32 %v4, ptr %v5, align 4
  %v6 = add nuw nsw i8 %v1, 2
  %v7 = add nuw nsw i64 %v0, 1
  %v8 = icmp eq i64 %v7, %a0
  br i1 %v8, label %b2, label %b1
b2:
  br label %b3
b3:
  ret void
}

define void @f22(i64 %a0, ptr %a1, ptr %a2) {
entry:
  %v0 = and i64 %a0, -4
  br label %b1
b1:
  %v1 = phi i64 [ 0, %entry ], [ %v10, %b1 ]
  %v2 = add nsw i64 %v1, 8
  %v3 = getelementptr inbounds i16, ptr %a1, i64 %v2
  %v4 = add nsw i64 %v1, 3
  %v5 = getelementptr inbounds i16, ptr %a2, i64 %v4
  %v6 = load i16, ptr %v5, align 2
  %v7 = ashr i16 %v6, 9
  %v8 = load i16, ptr %v3, align 2
  %v9 = sub i16 %v8, %v7
  store i16 %v9, ptr %v3, align 2
  %v10 = add nuw nsw i64 %v1, 1
  %v11 = icmp ule i64 %v10, %v0
  br i1 %v11, label %b1, label %b2
b2:
  ret void
}

define i16 @f23(i32 %a0) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ 0, %entry ], [ %v7, %b1 ]
  %v1 = phi i32 [ %a0, %entry ], [ %v5, %b1 ]
  %v2 = phi i16 [ -2, %entry ], [ %v6, %b1 ]
  %v3 = sext i16 %v2 to i32
  %v4 = and i32 %v1, 65535
  %v5 = mul i32 %v4, %v3
  %v6 = sub i16 %v2, 7
  %v7 = add i64 %v0, 1
  %v8 = icmp eq i64 %v7, 7
  br i1 %v8, label %b2, label %b1
b2:
  br label %b3
b3:
  %v9 = phi i32 [ %v5, %b2 ]
  %v10 = trunc i32 %v9 to i16
  ret i16 %v10
}

define double @f24(ptr %a0) {
entry:
  br label %b1
b1:
  %v0 = phi i32 [ 0, %entry ], [ %v6, %b1 ]
  %v1 = phi double [ -0.0, %entry ], [ %v5, %b1 ]
  %v2 = sext i32 %v0 to i64
  %v3 = getelementptr inbounds double, ptr %a0, i64 %v2
  %v4 = load double, ptr %v3, align 8
  %v5 = call nnan nsz double @llvm.maximum.f64(double %v4, double %v1)
  %v6 = add nsw i32 %v0, 1
  %v7 = icmp eq i32 %v6, 100
  br i1 %v7, label %b2, label %b1
b2:
  %v8 = phi double [ %v5, %b1 ]
  ret double %v8
}

define i64 @f25(i16 %a0, ptr %a1, ptr %a2, ptr %a3) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ 0, %entry ], [ %v8, %b1 ]
  %v1 = getelementptr i16, ptr %a1, i64 %v0
  %v2 = load i16, ptr %v1, align 2
  %v3 = getelementptr i16, ptr %a2, i64 %v0
  %v4 = load i16, ptr %v3, align 2
  %v5 = and i16 %v2, %v4
  %v6 = add nuw nsw i16 %v5, %a0
  %v7 = getelementptr i16, ptr %a3, i64 %v0
  store i16 %v6, ptr %v7, align 2
  %v8 = add nuw i64 %v0, 1
  %v9 = icmp ne i64 16, %v8
  br i1 %v9, label %b1, label %b2
b2:
  %v10 = phi i64 [ %v8, %b1 ]
  ret i64 %v10
}

define i64 @f26(i64 %a0, ptr noalias %a1) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ 0, %entry ], [ %v10, %b1 ]
  %v1 = phi i64 [ %a0, %entry ], [ %v9, %b1 ]
  %v2 = trunc i64 %v0 to i8
  %v3 = add i8 %v2, -16
  %v4 = zext i8 %v3 to i64
  %v5 = getelementptr i16, ptr %a1, i64 %v4
  %v6 = load i16, ptr %v5, align 1
  %v7 = zext i16 %v6 to i64
  %v8 = mul i64 %v7, -9223372036854775808
  %v9 = add i64 %v1, %v8
  %v10 = add nsw i64 %v0, 1
  %v11 = icmp slt i64 %v10, 2
  br i1 %v11, label %b1, label %b2
b2:
  br label %b3
b3:
  %v12 = phi i64 [ %v9, %b2 ]
  ret i64 %v12
}

define void @f27(double %a0, i8 %a1, ptr %a2, ptr %a3) {
entry:
  br label %b1
b1:
  %v0 = phi i8 [ 0, %entry ], [ %v10, %b2 ]
  %v1 = sext i8 %v0 to i64
  %v2 = icmp sgt i8 %v0, %a1
  br i1 %v2, label %b3, label %b2
b2:
  %v3 = getelementptr inbounds double, ptr %a2, i64 %v1
  %v4 = getelementptr inbounds double, ptr %a3, i64 %v1
  %v5 = load double, ptr %v4, align 1
  %v6 = call nnan ninf nsz arcp contract afn reassoc double @llvm.fmuladd.f64(double %v5, double %a0, double %a0)
  %v7 = fadd nnan ninf nsz arcp contract afn reassoc double %v6, 2.0
  %v8 = load double, ptr %v3, align 1
  %v9 = fsub double %v8, %v7
  store double %v9, ptr %v3, align 1
  %v10 = add nsw i8 %v0, 1
  %v11 = icmp slt i8 %v10, 32
  br i1 %v11, label %b1, label %b3
b3:
  ret void
}

define i32 @f28(i32 %a0, i64 %a1, ptr %a2, ptr %a3) {
entry:
  %v0 = icmp sgt i64 %a1, 0
  br i1 %v0, label %b1, label %b3
b1:
  br label %b2
b2:
  %v1 = phi i64 [ 0, %b1 ], [ %v9, %b2 ]
  %v2 = phi i32 [ %a0, %b1 ], [ %v8, %b2 ]
  %v3 = getelementptr i32, ptr %a2, i64 %v1
  %v4 = load i32, ptr %v3, align 4
  %v5 = getelementptr i32, ptr %a3, i64 %v1
  %v6 = load i32, ptr %v5, align 4
  %v7 = or i32 %v4, %v6
  %v8 = add i32 %v7, %v2
  %v9 = add nuw nsw i64 %v1, 1
  %v10 = icmp eq i64 %v9, %a1
  br i1 %v10, label %b3, label %b2
b3:
  %v11 = phi i32 [ -2147483648, %entry ], [ %v8, %b2 ]
  ret i32 %v11
}

define void @f29(ptr noalias %a0, i16 %a1) {
entry:
  br label %b1
b1:
  %v0 = phi i32 [ 0, %entry ], [ %v3, %b1 ]
  %v1 = zext i32 %v0 to i64
  %v2 = getelementptr inbounds i16, ptr %a0, i64 %v1
  store i16 %a1, ptr %v2, align 2
  %v3 = add nuw nsw i32 %v0, 1
  %v4 = icmp eq i32 %v3, 127
  br i1 %v4, label %b2, label %b1
b2:
  ret void
}

define void @f30(i16 %a0, i64 %a1, ptr noalias %a2) {
entry:
  %v0 = icmp ugt i16 %a0, 0
  br i1 %v0, label %b1, label %b4
b1:
  br label %b2
b2:
  %v1 = phi i16 [ 0, %b1 ], [ %v4, %b2 ]
  %v2 = zext i16 %v1 to i64
  %v3 = getelementptr inbounds i64, ptr %a2, i64 %v2
  store i64 %a1, ptr %v3, align 8
  %v4 = add i16 %v1, 1
  %v5 = icmp ne i16 %v4, %a0
  br i1 %v5, label %b2, label %b3
b3:
  br label %b4
b4:
  ret void
}

define void @f31(i16 %a0, ptr noalias %a1, ptr noalias %a2) {
entry:
  %v0 = and i16 %a0, 63
  %v1 = icmp sgt i16 %v0, 0
  br i1 %v1, label %b1, label %b4
b1:
  %v2 = zext i16 %v0 to i64
  %v3 = getelementptr inbounds i16, ptr %a2, i64 %v2
  br label %b2
b2:
  %v4 = phi i16 [ 0, %b1 ], [ %v10, %b2 ]
  %v5 = phi ptr [ %a2, %b1 ], [ %v11, %b2 ]
  %v6 = sext i16 %v4 to i64
  %v7 = mul i16 %a0, 255
  %v8 = trunc i16 %v7 to i8
  %v9 = getelementptr inbounds i8, ptr %a1, i64 %v6
  store i8 %v8, ptr %v9, align 1
  %v10 = add nuw nsw i16 %v4, 1
  %v11 = getelementptr inbounds i16, ptr %v5, i64 1
  %v12 = icmp eq ptr %v11, %v3
  br i1 %v12, label %b3, label %b2
b3:
  br label %b4
b4:
  ret void
}

declare void @llvm.assume(i1)
declare double @llvm.fmuladd.f64(double, double, double)
declare double @llvm.maximum.f64(double, double)
