; Ordinary code, by which a block of LLVM is told to be common. These are small cases on usual types from
; `fuzz generate --pattern random`.

define i32 @f0(i32 %a0, i32 %a1) {
  %v0 = shl i32 32, 0
  %v1 = ashr i32 %a1, %a0
  %v2 = urem i32 %v0, %v1
  ret i32 %v2
}

define <2 x i1> @f1(<2 x i64> %a0, <2 x i64> %a1, <2 x i64> %a2) {
  %v0 = call <2 x i64> @llvm.bswap.v2i64(<2 x i64> %a0)
  %v1 = xor <2 x i64> %v0, %a1
  %v2 = xor <2 x i64> %a1, %v0
  %v3 = xor <2 x i64> %v1, %v2
  %v4 = add nuw nsw <2 x i64> %v3, <i64 8192, i64 0>
  %v5 = icmp ule <2 x i64> %v4, splat (i64 -3)
  %v6 = icmp ugt <2 x i64> %v3, %a2
  %v7 = or <2 x i1> %v6, %v5
  ret <2 x i1> %v7
}

define <8 x i16> @f2(<8 x i16> %a0) {
  %v0 = and <8 x i16> %a0, %a0
  %v1 = icmp slt <8 x i16> %a0, %v0
  %v2 = sext <8 x i1> %v1 to <8 x i16>
  ret <8 x i16> %v2
}

define <4 x i1> @f3(<8 x i8> %a0) {
  %v0 = shufflevector <8 x i8> %a0, <8 x i8> poison, <4 x i32> <i32 2, i32 poison, i32 3, i32 0>
  %v1 = shufflevector <4 x i8> %v0, <4 x i8> poison, <4 x i32> <i32 0, i32 2, i32 0, i32 0>
  %v2 = shufflevector <4 x i8> %v0, <4 x i8> %v1, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %v3 = icmp eq <4 x i8> splat (i8 7), %v2
  ret <4 x i1> %v3
}

define i1 @f4(i1 %a0, i1 %a1) {
  %v0 = xor i1 %a0, %a1
  %v1 = lshr i1 %v0, true
  %v2 = sub nsw i1 true, %v1
  ret i1 %v2
}

define <4 x i32> @f5(<4 x i32> %a0) {
  %v0 = and <4 x i32> %a0, %a0
  %v1 = and <4 x i32> %v0, <i32 31, i32 31, i32 4, i32 31>
  %v2 = shl nuw nsw <4 x i32> %a0, %v1
  ret <4 x i32> %v2
}

define i1 @f6(i8 %a0) {
  %v0 = call i8 @llvm.sshl.sat.i8(i8 %a0, i8 4)
  %v1 = and i8 %a0, %v0
  %v2 = icmp slt i8 2, %v1
  ret i1 %v2
}

define <2 x i64> @f7(<2 x i64> %a0, <2 x i64> %a1, <2 x i64> %a2) {
  %v0 = or <2 x i64> %a1, splat (i64 6)
  %v1 = shufflevector <2 x i64> %a0, <2 x i64> %v0, <2 x i32> <i32 0, i32 2>
  %v2 = shufflevector <2 x i64> %a0, <2 x i64> %v0, <2 x i32> <i32 1, i32 3>
  %v3 = add nsw <2 x i64> %v1, %v2
  %v4 = udiv <2 x i64> splat (i64 -1), %v3
  %v5 = icmp ugt <2 x i64> %a2, %v4
  %v6 = sext <2 x i1> %v5 to <2 x i64>
  ret <2 x i64> %v6
}

define i16 @f8(i16 %a0) {
  %v0 = lshr i16 %a0, -2
  %v1 = call i16 @llvm.cttz.i16(i16 %v0, i1 true)
  %v2 = call i16 @llvm.cttz.i16(i16 %v1, i1 false)
  ret i16 %v2
}

define <2 x i16> @f9() {
  %v0 = call { <2 x i16>, <2 x i1> } @llvm.usub.with.overflow.v2i16(<2 x i16> zeroinitializer, <2 x i16> <i16 0, i16 -65>)
  %v1 = extractvalue { <2 x i16>, <2 x i1> } %v0, 0
  ret <2 x i16> %v1
}

define i64 @f10(i64 %a0, i64 %a1, i64 %a2) {
  %v0 = and i64 %a1, 63
  %v1 = ashr i64 %a0, %v0
  %v2 = and i64 %a2, 63
  %v3 = call i64 @llvm.ushl.sat.i64(i64 %a1, i64 %v2)
  %v4 = xor i64 %v1, %v3
  %v5 = icmp slt i64 %a0, %a2
  %v6 = sext i1 %v5 to i64
  %v7 = xor i64 %v4, %v6
  ret i64 %v7
}

define <8 x i16> @f11(<8 x i16> %a0, <8 x i16> %a1, <8 x i16> %a2) {
  %v0 = mul <8 x i16> %a1, %a0
  %v1 = call <8 x i16> @llvm.abs.v8i16(<8 x i16> %a1, i1 false)
  %v2 = xor <8 x i16> %v1, %v0
  %v3 = call { <8 x i16>, <8 x i1> } @llvm.smul.with.overflow.v8i16(<8 x i16> %a2, <8 x i16> %a0)
  %v4 = extractvalue { <8 x i16>, <8 x i1> } %v3, 0
  %v5 = extractvalue { <8 x i16>, <8 x i1> } %v3, 1
  %v6 = zext <8 x i1> %v5 to <8 x i16>
  %v7 = add <8 x i16> %v6, %v4
  %v8 = xor <8 x i16> %v2, %v7
  ret <8 x i16> %v8
}

define <4 x i32> @f12() {
  %v0 = zext <4 x i1> <i1 false, i1 true, i1 true, i1 true> to <4 x i32>
  %v1 = call <4 x i32> @llvm.umax.v4i32(<4 x i32> <i32 0, i32 -2147483648, i32 0, i32 -2147483648>, <4 x i32> %v0)
  ret <4 x i32> %v1
}

define <8 x i16> @f13(<8 x i16> %a0, <8 x i16> %a1) {
entry:
  %v0 = sub <8 x i16> %a0, %a0
  %v1 = or <8 x i16> %v0, %a1
  br label %b1
b1:
  %v2 = xor <8 x i16> %v1, splat (i16 -1)
  ret <8 x i16> %v2
}

define i8 @f14(i8 %a0, i8 %a1, i8 %a2) {
  %v0 = add i8 %a0, %a1
  %v1 = call i8 @llvm.umin.i8(i8 %a2, i8 %a1)
  %v2 = xor i8 %v0, %v1
  %v3 = call { i8, i1 } @llvm.ssub.with.overflow.i8(i8 %a2, i8 %a0)
  %v4 = extractvalue { i8, i1 } %v3, 0
  %v5 = extractvalue { i8, i1 } %v3, 1
  %v6 = zext i1 %v5 to i8
  %v7 = add i8 %v6, %v4
  %v8 = xor i8 %v7, %v2
  ret i8 %v8
}

define i16 @f15(i16 %a0) {
entry:
  %v0 = call i16 @llvm.bswap.i16(i16 %a0)
  call void @use.i16(i16 %v0)
  call void @use.i16(i16 %v0)
  %v1 = call i16 @llvm.cttz.i16(i16 %v0, i1 false)
  br label %b1
b1:
  %v2 = or i16 %v1, 2
  ret i16 %v2
}

define <4 x i1> @f16(<4 x i1> %a0, <4 x i1> %a1, <4 x i1> %a2) {
  %v0 = or <4 x i1> %a1, splat (i1 true)
  %v1 = udiv <4 x i1> %a0, %v0
  %v2 = call <4 x i1> @llvm.ctlz.v4i1(<4 x i1> %a1, i1 false)
  %v3 = xor <4 x i1> %v1, %v2
  %v4 = icmp sgt <4 x i1> %a2, %a0
  %v5 = icmp sgt <4 x i1> %a0, %a2
  %v6 = sub <4 x i1> %v4, %v5
  %v7 = xor <4 x i1> %v3, %v6
  ret <4 x i1> %v7
}

define <2 x i1> @f17(<2 x i8> %a0) {
  %v0 = sext <2 x i8> %a0 to <2 x i32>
  %v1 = zext <2 x i32> %v0 to <2 x i64>
  %v2 = icmp ne <2 x i64> %v1, zeroinitializer
  ret <2 x i1> %v2
}

define <8 x i8> @f18(<8 x i8> %a0, <8 x i8> %a1) {
  %v0 = icmp ugt <8 x i8> splat (i8 -17), %a0
  %v1 = select <8 x i1> %v0, <8 x i8> splat (i8 3), <8 x i8> %a1
  %v2 = shl nuw nsw <8 x i8> %v1, splat (i8 -18)
  %v3 = sdiv exact <8 x i8> %v2, splat (i8 2)
  %v4 = mul <8 x i8> %v3, splat (i8 2)
  %v5 = sub nuw nsw <8 x i8> %v2, %v4
  ret <8 x i8> %v5
}

define i32 @f19(i32 %a0, <2 x i32> %a1) {
  %v0 = lshr <2 x i32> splat (i32 -33546240), splat (i32 31)
  %v1 = call noundef i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %v0)
  %v2 = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %a1), !range !{i32 0, i32 32}
  %v3 = add i32 %v1, %v2
  %v4 = call i32 @llvm.umin.i32(i32 %v3, i32 %a0)
  ret i32 %v4
}

define i16 @f20(ptr %a0, ptr %a1) {
  %v0 = load i16, ptr %a0, align 1
  %v1 = getelementptr inbounds [1 x i8], ptr %a1, i64 2
  %v2 = bitcast ptr %v1 to ptr
  %v3 = load i16, ptr %v2, align 1
  %v4 = or i16 %v3, %v0
  ret i16 %v4
}

define <4 x i16> @f21(i16 %a0, <4 x i16> %a1, <4 x i16> %a2) {
entry:
  %v0 = icmp sle i16 %a0, 8192
  br i1 %v0, label %b1, label %b2
b1:
  %v1 = add <4 x i16> %a2, splat (i16 1)
  %v2 = sub nsw <4 x i16> zeroinitializer, %v1
  call void @use.v4i16(<4 x i16> %v2)
  br label %b2
b2:
  %v3 = phi <4 x i16> [ %a1, %entry ], [ %v2, %b1 ]
  %v4 = call <4 x i16> @llvm.cttz.v4i16(<4 x i16> %v3, i1 true)
  ret <4 x i16> %v4
}

define i1 @f22(<4 x i32> %a0) {
  %v0 = udiv <4 x i32> %a0, %a0
  %v1 = sdiv exact <4 x i32> %v0, %a0
  %v2 = extractelement <4 x i32> %v1, i32 3
  %v3 = icmp slt i32 %v2, %v2
  ret i1 %v3
}

define <8 x i16> @f23(i16 %a0, <8 x i16> %a1, i32 %a2, i32 %a3) {
  %v0 = trunc i32 %a3 to i1
  %v1 = insertelement <8 x i16> %a1, i16 %a0, i32 %a2
  %v2 = select i1 %v0, <8 x i16> %v1, <8 x i16> splat (i16 16)
  ret <8 x i16> %v2
}

define <2 x i64> @f24(<2 x i64> %a0, <2 x i64> %a1) {
  %v0 = shufflevector <2 x i64> %a1, <2 x i64> splat (i64 6), <2 x i32> <i32 0, i32 2>
  %v1 = shufflevector <2 x i64> %a0, <2 x i64> %a1, <2 x i32> <i32 1, i32 3>
  %v2 = sub <2 x i64> %v0, %v1
  ret <2 x i64> %v2
}

define i32 @f25(<2 x i32> %a0, <2 x i32> %a1, <2 x i32> %a2) {
  %v0 = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %a0)
  %v1 = call i32 @llvm.vector.reduce.or.v2i32(<2 x i32> %a1)
  %v2 = xor i32 %v0, %v1
  %v3 = call i32 @llvm.vector.reduce.smax.v2i32(<2 x i32> %a2)
  %v4 = xor i32 %v2, %v3
  ret i32 %v4
}

define <2 x i16> @f26(<2 x i16> %a0, <2 x i16> %a1, <2 x i16> %a2) {
  %v0 = or <2 x i16> %a0, %a1
  %v1 = call <2 x i16> @llvm.uadd.sat.v2i16(<2 x i16> %a2, <2 x i16> %a1)
  %v2 = xor <2 x i16> %v0, %v1
  %v3 = icmp ugt <2 x i16> %a2, %a0
  %v4 = sext <2 x i1> %v3 to <2 x i16>
  %v5 = xor <2 x i16> %v2, %v4
  ret <2 x i16> %v5
}

define <4 x i32> @f27(<4 x i32> %a0, <4 x i32> %a1) {
  %v0 = xor <4 x i32> %a0, splat (i32 -1)
  %v1 = lshr <4 x i32> %a1, <i32 0, i32 0, i32 3, i32 3>
  %v2 = call <4 x i32> @llvm.fshr.v4i32(<4 x i32> %v0, <4 x i32> %v1, <4 x i32> %a0)
  call void @use.v4i32(<4 x i32> %v2)
  ret <4 x i32> %v2
}

define <2 x i64> @f28(<2 x i64> %a0, <2 x i64> %a1, <2 x i64> %a2) {
  %v0 = and <2 x i64> %a0, %a1
  %v1 = call <2 x i64> @llvm.bitreverse.v2i64(<2 x i64> %a1)
  %v2 = xor <2 x i64> %v0, %v1
  %v3 = icmp ult <2 x i64> %a2, %a0
  %v4 = sext <2 x i1> %v3 to <2 x i64>
  %v5 = xor <2 x i64> %v4, %v2
  ret <2 x i64> %v5
}

define i64 @f29(i64 %a0, i64 %a1, i64 %a2) {
  %v0 = lshr exact i64 -4294967296, 59
  %v1 = add i64 %v0, %a2
  %v2 = shl nuw i64 %v1, %a1
  %v3 = call i64 @llvm.ushl.sat.i64(i64 %a0, i64 %a0)
  %v4 = and i64 %v3, %v2
  ret i64 %v4
}

define <8 x i32> @f30(<8 x i32> %a0, <8 x i32> %a1, <8 x i32> %a2) {
  %v0 = or <8 x i32> %a1, %a0
  %v1 = call <8 x i32> @llvm.uadd.sat.v8i32(<8 x i32> %a1, <8 x i32> %a2)
  %v2 = xor <8 x i32> %v1, %v0
  %v3 = icmp ult <8 x i32> %a0, %a2
  %v4 = sext <8 x i1> %v3 to <8 x i32>
  %v5 = xor <8 x i32> %v2, %v4
  ret <8 x i32> %v5
}

define i1 @f31(i64 %a0) {
  %v0 = and i64 %a0, %a0
  %v1 = icmp eq i64 %v0, 0
  %v2 = and i64 %a0, 4096
  %v3 = icmp ne i64 %v2, 0
  %v4 = select i1 %v1, i1 %v3, i1 false
  ret i1 %v4
}

define <2 x i16> @f32(<2 x i16> %a0, <2 x i16> %a1, <2 x i16> %a2) {
  %v0 = and <2 x i16> %a1, splat (i16 15)
  %v1 = lshr exact <2 x i16> %a0, %v0
  call void @use.v2i16(<2 x i16> %v1)
  %v2 = sub <2 x i16> splat (i16 16), %a1
  %v3 = and <2 x i16> %v2, splat (i16 15)
  %v4 = shl <2 x i16> %a0, %v3
  %v5 = call <2 x i16> @llvm.ssub.sat.v2i16(<2 x i16> %v4, <2 x i16> %v1)
  %v6 = add <2 x i16> %a2, %a0
  %v7 = shufflevector <2 x i16> %v5, <2 x i16> %v6, <2 x i32> <i32 poison, i32 1>
  ret <2 x i16> %v7
}

define <8 x i16> @f33(<8 x i16> %a0, <8 x i16> %a1, <8 x i16> %a2) {
  %v0 = sub <8 x i16> %a0, %a1
  %v1 = call <8 x i16> @llvm.umax.v8i16(<8 x i16> %a1, <8 x i16> %a2)
  %v2 = xor <8 x i16> %v0, %v1
  %v3 = call { <8 x i16>, <8 x i1> } @llvm.umul.with.overflow.v8i16(<8 x i16> %a0, <8 x i16> %a2)
  %v4 = extractvalue { <8 x i16>, <8 x i1> } %v3, 0
  %v5 = extractvalue { <8 x i16>, <8 x i1> } %v3, 1
  %v6 = zext <8 x i1> %v5 to <8 x i16>
  %v7 = add <8 x i16> %v4, %v6
  %v8 = xor <8 x i16> %v2, %v7
  ret <8 x i16> %v8
}

define i32 @f34(<2 x i32> %a0) {
  %v0 = lshr <2 x i32> %a0, splat (i32 27)
  %v1 = call i32 @llvm.vector.reduce.umax.v2i32(<2 x i32> %v0)
  ret i32 %v1
}

define <2 x i8> @f35(<2 x i8> %a0, <2 x i8> %a1, <2 x i8> %a2) {
  %v0 = call <2 x i8> @llvm.smin.v2i8(<2 x i8> %a1, <2 x i8> %a0)
  %v1 = call { <2 x i8>, <2 x i1> } @llvm.sadd.with.overflow.v2i8(<2 x i8> %a1, <2 x i8> %a2)
  %v2 = extractvalue { <2 x i8>, <2 x i1> } %v1, 0
  %v3 = extractvalue { <2 x i8>, <2 x i1> } %v1, 1
  %v4 = zext <2 x i1> %v3 to <2 x i8>
  %v5 = add <2 x i8> %v2, %v4
  %v6 = xor <2 x i8> %v0, %v5
  ret <2 x i8> %v6
}

define <8 x i8> @f36(i32 %a0, i32 noundef %a1, <4 x i32> %a2) {
  %v0 = call i32 @llvm.smin.i32(i32 %a0, i32 %a1)
  %v1 = extractelement <4 x i32> %a2, i32 0
  %v2 = zext i32 %v0 to i64
  %v3 = zext i32 %v1 to i64
  %v4 = shl i64 %v3, 32
  %v5 = or i64 %v2, %v4
  %v6 = bitcast i64 %v5 to <8 x i8>
  ret <8 x i8> %v6
}

define <8 x i16> @f37(<8 x i16> %a0, <8 x i16> %a1) {
entry:
  %v0 = add <8 x i16> %a0, splat (i16 2)
  %v1 = add nsw <8 x i16> %a0, splat (i16 2)
  %v2 = and <8 x i16> %v0, %v1
  %v3 = call <8 x i16> @llvm.sshl.sat.v8i16(<8 x i16> %v2, <8 x i16> <i16 0, i16 -32768, i16 0, i16 -32768, i16 0, i16 -32768, i16 1, i16 0>)
  %v4 = xor <8 x i16> %a1, %v3
  %v5 = shufflevector <8 x i16> %v3, <8 x i16> %v4, <8 x i32> <i32 1, i32 9, i32 3, i32 11, i32 5, i32 13, i32 7, i32 15>
  br label %b1
b1:
  %v6 = xor <8 x i16> %v5, %v3
  ret <8 x i16> %v6
}

define i1 @f38(i8 %a0, i8 %a1) {
entry:
  %v0 = icmp ugt i8 %a0, -1
  call void @use.i1(i1 %v0)
  %v1 = icmp ule i8 -1, %a1
  call void @use.i1(i1 %v1)
  br label %b1
b1:
  %v2 = and i1 %v0, %v1
  call void @use.i1(i1 %v2)
  ret i1 %v2
}

define i1 @f39(i1 %a0, i1 %a1, i1 %a2) {
  %v0 = call i1 @llvm.fshl.i1(i1 %a0, i1 %a1, i1 %a2)
  %v1 = and i1 %a2, false
  %v2 = call i1 @llvm.sshl.sat.i1(i1 %a1, i1 %v1)
  %v3 = xor i1 %v0, %v2
  %v4 = icmp sle i1 %a2, %a0
  %v5 = xor i1 %v3, %v4
  ret i1 %v5
}

define i16 @f40(ptr %a0) {
  %v0 = getelementptr inbounds [1 x i8], ptr %a0, i64 1
  %v1 = bitcast ptr %v0 to ptr
  %v2 = load i16, ptr %v1, align 1
  ret i16 %v2
}

define <2 x i32> @f41(<2 x i32> %a0, <2 x i32> %a1, <2 x i32> %a2) {
  %v0 = and <2 x i32> %a1, splat (i32 31)
  %v1 = shl <2 x i32> %a0, %v0
  %v2 = call <2 x i32> @llvm.usub.sat.v2i32(<2 x i32> %a1, <2 x i32> %a2)
  %v3 = xor <2 x i32> %v2, %v1
  %v4 = icmp uge <2 x i32> %a2, %a0
  %v5 = sext <2 x i1> %v4 to <2 x i32>
  %v6 = xor <2 x i32> %v3, %v5
  ret <2 x i32> %v6
}

define <4 x i16> @f42(<4 x i16> %a0, <4 x i16> %a1) {
  %v0 = call <4 x i16> @llvm.cttz.v4i16(<4 x i16> %a0, i1 false)
  %v1 = lshr <4 x i16> %a1, splat (i16 1)
  call void @use.v4i16(<4 x i16> %a1)
  %v2 = or <4 x i16> %v0, %v1
  %v3 = or <4 x i16> %v0, %v1
  %v4 = add <4 x i16> %v2, %v3
  call void @use.v4i16(<4 x i16> %v4)
  %v5 = call <4 x i16> @llvm.bswap.v4i16(<4 x i16> %v4)
  ret <4 x i16> %v5
}

define i16 @f43(i1 %a0, <8 x i16> %a1, <8 x i16> %a2, i32 %a3) {
  %v0 = icmp ult i32 %a3, 8
  call void @use.i1(i1 %v0)
  %v1 = call <8 x i16> @llvm.sadd.sat.v8i16(<8 x i16> %a1, <8 x i16> %a2)
  %v2 = sub nsw <8 x i16> splat (i16 19110), %v1
  %v3 = ashr exact <8 x i16> %v1, %v2
  %v4 = select i1 %a0, i32 %a3, i32 1
  %v5 = extractelement <8 x i16> %v3, i32 %v4
  ret i16 %v5
}

define <4 x i32> @f44(<4 x i32> %a0) {
  %v0 = xor <4 x i32> %a0, splat (i32 -1)
  %v1 = xor <4 x i32> %a0, <i32 0, i32 -1, i32 -1, i32 -1>
  %v2 = xor <4 x i32> %v0, %v1
  ret <4 x i32> %v2
}

define <2 x i64> @f45(<2 x i64> %a0, <2 x i64> %a1, <2 x i64> %a2) {
  %v0 = call <2 x i64> @llvm.fshl.v2i64(<2 x i64> %a0, <2 x i64> %a0, <2 x i64> %a1)
  %v1 = call <2 x i64> @llvm.fshl.v2i64(<2 x i64> splat (i64 -1), <2 x i64> %v0, <2 x i64> splat (i64 1))
  call void @use.v2i64(<2 x i64> %v1)
  %v2 = icmp sle <2 x i64> %v0, %a2
  %v3 = sext <2 x i1> %v2 to <2 x i64>
  ret <2 x i64> %v3
}

define <2 x i8> @f46(<2 x i8> %a0, <2 x i8> %a1) {
  %v0 = and <2 x i8> %a0, %a1
  %v1 = select <2 x i1> zeroinitializer, <2 x i8> %v0, <2 x i8> zeroinitializer
  ret <2 x i8> %v1
}

define <8 x i8> @f47(<8 x i8> %a0, <8 x i16> %a1) {
  %v0 = trunc <8 x i16> %a1 to <8 x i8>
  %v1 = and <8 x i8> %v0, splat (i8 7)
  %v2 = shl nuw <8 x i8> %a0, %v1
  %v3 = sub nuw nsw <8 x i8> zeroinitializer, %v0
  %v4 = and <8 x i8> %v3, splat (i8 7)
  %v5 = lshr exact <8 x i8> %a0, %v4
  %v6 = or <8 x i8> %v5, %v2
  ret <8 x i8> %v6
}

define i16 @f48(i16 %a0, i16 %a1, i16 %a2) {
  %v0 = call i16 @llvm.fshl.i16(i16 %a0, i16 %a1, i16 %a2)
  %v1 = and i16 %a2, 15
  %v2 = call i16 @llvm.sshl.sat.i16(i16 %a1, i16 %v1)
  %v3 = xor i16 %v0, %v2
  %v4 = icmp sge i16 %a0, %a2
  %v5 = sext i1 %v4 to i16
  %v6 = xor i16 %v3, %v5
  ret i16 %v6
}

define i32 @f49(i1 %a0, i32 %a1) {
  %v0 = sext i1 %a0 to i32
  %v1 = or i32 %v0, 0
  %v2 = sdiv i32 %v1, -1
  %v3 = sub i32 -1, %a1
  %v4 = sub i32 %v2, %v3
  ret i32 %v4
}

define i64 @f50(i64 %a0, i64 %a1, i64 %a2) {
  %v0 = call i64 @llvm.smin.i64(i64 %a1, i64 %a0)
  %v1 = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %a1, i64 %a2)
  %v2 = extractvalue { i64, i1 } %v1, 0
  %v3 = extractvalue { i64, i1 } %v1, 1
  %v4 = zext i1 %v3 to i64
  %v5 = add i64 %v2, %v4
  %v6 = xor i64 %v0, %v5
  ret i64 %v6
}

define <2 x i1> @f51(<2 x i8> %a0, <2 x i8> %a1, <4 x i1> %a2) {
  %v0 = select <2 x i1> zeroinitializer, <2 x i8> %a0, <2 x i8> splat (i8 1)
  %v1 = and <2 x i8> %a1, %a0
  %v2 = shufflevector <4 x i1> %a2, <4 x i1> %a2, <2 x i32> poison
  %v3 = select <2 x i1> %v2, <2 x i8> %v0, <2 x i8> %a0
  %v4 = icmp eq <2 x i8> %v1, %v3
  ret <2 x i1> %v4
}

define i8 @f52(<4 x i8> %a0) {
  %v0 = extractelement <4 x i8> %a0, i32 0
  %v1 = add i8 %v0, -17
  %v2 = and i8 %v1, -16
  call void @use.i8(i8 %v2)
  %v3 = xor i8 %v2, -1
  ret i8 %v3
}

define <4 x i64> @f53(<4 x i64> %a0, <4 x i64> %a1, <4 x i64> %a2) {
  %v0 = and <4 x i64> %a1, splat (i64 63)
  %v1 = shl <4 x i64> %a0, %v0
  %v2 = call <4 x i64> @llvm.usub.sat.v4i64(<4 x i64> %a1, <4 x i64> %a2)
  %v3 = xor <4 x i64> %v1, %v2
  %v4 = icmp uge <4 x i64> %a2, %a0
  %v5 = sext <4 x i1> %v4 to <4 x i64>
  %v6 = xor <4 x i64> %v3, %v5
  ret <4 x i64> %v6
}

define i32 @f54(<2 x i32> %a0, <2 x i32> %a1, <2 x i32> %a2) {
  %v0 = call i32 @llvm.vector.reduce.and.v2i32(<2 x i32> %a0)
  %v1 = call i32 @llvm.vector.reduce.smin.v2i32(<2 x i32> %a1)
  %v2 = xor i32 %v1, %v0
  %v3 = call i32 @llvm.vector.reduce.umax.v2i32(<2 x i32> %a2)
  %v4 = xor i32 %v2, %v3
  ret i32 %v4
}

define <4 x i32> @f55(<2 x i32> %a0, <2 x i32> %a1) {
  %v0 = lshr exact <2 x i32> %a0, %a1
  call void @use.v2i32(<2 x i32> %v0)
  %v1 = lshr exact <2 x i32> %v0, splat (i32 1)
  %v2 = shufflevector <2 x i32> %v1, <2 x i32> %v0, <4 x i32> <i32 0, i32 0, i32 1, i32 1>
  ret <4 x i32> %v2
}

define i1 @f56(i1 %a0, <2 x i1> %a1) {
  %v0 = extractelement <2 x i1> %a1, i32 0
  %v1 = extractelement <2 x i1> %a1, i32 1
  %v2 = select i1 %v1, i1 %v1, i1 false
  %v3 = select i1 %v2, i1 %v0, i1 false
  %v4 = sub nuw i1 %v3, %a0
  %v5 = sub i1 %v3, %v4
  ret i1 %v5
}

define <2 x i64> @f57(<2 x i64> %a0, <2 x i64> %a1) {
  %v0 = shl nsw <2 x i64> %a0, %a1
  %v1 = or <2 x i64> splat (i64 32), %v0
  %v2 = icmp eq <2 x i64> %a1, zeroinitializer
  %v3 = select <2 x i1> %v2, <2 x i64> %a0, <2 x i64> %v1
  ret <2 x i64> %v3
}

define i32 @f58(i32 %a0, i32 %a1, i32 %a2) {
  %v0 = and i32 %a1, 31
  %v1 = lshr i32 %a0, %v0
  %v2 = call i32 @llvm.ssub.sat.i32(i32 %a1, i32 %a2)
  %v3 = xor i32 %v1, %v2
  %v4 = icmp slt i32 %a2, %a0
  %v5 = sext i1 %v4 to i32
  %v6 = xor i32 %v3, %v5
  ret i32 %v6
}

define i16 @f59(i16 %a0, i16 %a1) {
  %v0 = call i16 @llvm.smin.i16(i16 %a0, i16 %a1)
  %v1 = icmp uge i16 %a0, %a1
  call void @llvm.assume(i1 %v1)
  %v2 = or i16 %v0, 16116
  ret i16 %v2
}

define <2 x i32> @f60(<2 x i1> %a0, <2 x i32> %a1, <2 x i32> %a2) {
  %v0 = select <2 x i1> %a0, <2 x i32> splat (i32 2), <2 x i32> %a1
  %v1 = shufflevector <2 x i32> %v0, <2 x i32> undef, <2 x i32> <i32 1, i32 0>
  %v2 = shufflevector <2 x i32> %a2, <2 x i32> undef, <2 x i32> <i32 1, i32 1>
  %v3 = and <2 x i32> %v1, %v2
  %v4 = shufflevector <2 x i32> %v3, <2 x i32> undef, <2 x i32> <i32 1, i32 0>
  %v5 = shl <2 x i32> %v4, %v4
  %v6 = freeze <2 x i32> %v5
  %v7 = srem <2 x i32> %v6, %v4
  ret <2 x i32> %v7
}

define <4 x i8> @f61(<4 x i16> %a0, <4 x i16> %a1) {
  %v0 = call <4 x i16> @llvm.umax.v4i16(<4 x i16> %a0, <4 x i16> splat (i16 -1))
  %v1 = call <4 x i16> @llvm.umax.v4i16(<4 x i16> %a1, <4 x i16> %a1)
  %v2 = shufflevector <4 x i16> %v0, <4 x i16> %v1, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  %v3 = trunc <4 x i16> %v2 to <4 x i8>
  ret <4 x i8> %v3
}

define <4 x i16> @f62(<4 x i16> %a0) {
  %v0 = call <4 x i16> @llvm.bswap.v4i16(<4 x i16> %a0)
  %v1 = call <4 x i16> @llvm.bswap.v4i16(<4 x i16> %v0)
  %v2 = call <4 x i16> @llvm.cttz.v4i16(<4 x i16> %v1, i1 false)
  ret <4 x i16> %v2
}

define <8 x i8> @f63(<8 x i8> %a0, <8 x i8> %a1) {
  %v0 = call <8 x i8> @llvm.fshl.v8i8(<8 x i8> %a0, <8 x i8> splat (i8 -2), <8 x i8> splat (i8 2))
  %v1 = xor <8 x i8> %v0, %a1
  %v2 = call <8 x i8> @llvm.sshl.sat.v8i8(<8 x i8> %v0, <8 x i8> %v1)
  ret <8 x i8> %v2
}

define <2 x i1> @f64() {
  %v0 = ashr <2 x i32> splat (i32 8), splat (i32 8)
  %v1 = shufflevector <2 x i32> %v0, <2 x i32> undef, <2 x i32> <i32 0, i32 1>
  %v2 = icmp ne <2 x i32> %v1, splat (i32 67108864)
  ret <2 x i1> %v2
}

define i1 @f65(<4 x i32> %a0, <4 x i32> %a1) {
  %v0 = icmp slt <4 x i32> %a0, %a1
  %v1 = extractelement <4 x i1> %v0, i32 0
  %v2 = extractelement <4 x i1> %v0, i32 1
  %v3 = extractelement <4 x i1> %v0, i32 2
  %v4 = extractelement <4 x i1> %v0, i32 3
  %v5 = select i1 %v1, i1 true, i1 %v2
  %v6 = select i1 %v5, i1 true, i1 %v3
  %v7 = select i1 %v6, i1 true, i1 %v4
  ret i1 %v7
}

define <4 x i1> @f66(<4 x i1> %a0, <4 x i16> %a1, <4 x i32> %a2, <4 x i32> %a3) {
  %v0 = icmp ugt <4 x i32> %a2, %a3
  %v1 = select <4 x i1> %v0, <4 x i1> %a0, <4 x i1> splat (i1 true)
  %v2 = icmp ne <4 x i16> %a1, splat (i16 -128)
  %v3 = and <4 x i1> %v1, %v2
  %v4 = select <4 x i1> %v1, <4 x i1> splat (i1 true), <4 x i1> %v3
  ret <4 x i1> %v4
}

define <2 x i32> @f67(<2 x i32> %a0, <2 x i32> %a1) {
  %v0 = call <2 x i32> @llvm.bswap.v2i32(<2 x i32> %a0)
  %v1 = call <2 x i32> @llvm.bswap.v2i32(<2 x i32> %a0)
  %v2 = add <2 x i32> %v0, %v1
  %v3 = and <2 x i32> %v2, splat (i32 31)
  %v4 = call <2 x i32> @llvm.bswap.v2i32(<2 x i32> %v3)
  %v5 = shl <2 x i32> %v4, %a1
  ret <2 x i32> %v5
}

define <2 x i64> @f68(<2 x i64> %a0, <2 x i64> %a1, <2 x i64> %a2) {
  %v0 = or <2 x i64> %a1, splat (i64 1)
  %v1 = urem <2 x i64> %a0, %v0
  %v2 = call <2 x i64> @llvm.ctpop.v2i64(<2 x i64> %a1)
  %v3 = xor <2 x i64> %v2, %v1
  %v4 = icmp eq <2 x i64> %a2, %a0
  %v5 = sext <2 x i1> %v4 to <2 x i64>
  %v6 = xor <2 x i64> %v3, %v5
  ret <2 x i64> %v6
}

define i16 @f69(<4 x i16> %a0, <4 x i16> %a1, <4 x i16> %a2) {
  %v0 = call i16 @llvm.vector.reduce.add.v4i16(<4 x i16> %a0)
  %v1 = call i16 @llvm.vector.reduce.or.v4i16(<4 x i16> %a1)
  %v2 = xor i16 %v0, %v1
  %v3 = call i16 @llvm.vector.reduce.smax.v4i16(<4 x i16> %a2)
  %v4 = xor i16 %v3, %v2
  ret i16 %v4
}

define i1 @f70(<4 x i1> %a0, <4 x i1> %a1, <4 x i1> %a2) {
  %v0 = call i1 @llvm.vector.reduce.mul.v4i1(<4 x i1> %a0)
  %v1 = call i1 @llvm.vector.reduce.xor.v4i1(<4 x i1> %a1)
  %v2 = xor i1 %v1, %v0
  %v3 = call i1 @llvm.vector.reduce.umin.v4i1(<4 x i1> %a2)
  %v4 = xor i1 %v2, %v3
  ret i1 %v4
}

define <8 x i16> @f71(<8 x i16> %a0, <8 x i16> %a1) {
  %v0 = xor <8 x i16> %a1, splat (i16 -1)
  %v1 = and <8 x i16> %v0, %a0
  %v2 = icmp ne <8 x i16> splat (i16 14), %v1
  %v3 = xor <8 x i16> %a1, %a0
  %v4 = and <8 x i16> %a0, %a0
  %v5 = select <8 x i1> %v2, <8 x i16> %v3, <8 x i16> %v4
  ret <8 x i16> %v5
}

define i64 @f72(<4 x i32> %a0) {
  %v0 = extractelement <4 x i32> %a0, i32 3
  %v1 = extractelement <4 x i32> %a0, i32 1
  %v2 = add i32 %v1, %v0
  %v3 = zext i32 %v2 to i64
  ret i64 %v3
}

define <4 x i32> @f73(<4 x i32> %a0, <4 x i32> %a1) {
  %v0 = sub <4 x i32> %a0, %a0
  %v1 = xor <4 x i32> %a1, splat (i32 -67108864)
  %v2 = ashr <4 x i32> %v0, zeroinitializer
  %v3 = sub <4 x i32> %v2, %v1
  ret <4 x i32> %v3
}

define i16 @f74(i1 %a0, i16 %a1) {
  %v0 = zext i1 %a0 to i16
  %v1 = shl nuw i16 -32767, %v0
  %v2 = ashr i16 %v1, 1
  %v3 = icmp ult i16 %a1, 16
  %v4 = select i1 %v3, i16 %v2, i16 5
  ret i16 %v4
}

define i16 @f75(i8 %a0) {
  %v0 = trunc i8 %a0 to i1
  %v1 = sext i1 %v0 to i16
  ret i16 %v1
}

define <2 x i1> @f76(<2 x i64> %a0) {
  %v0 = sub <2 x i64> %a0, zeroinitializer
  %v1 = icmp ne <2 x i64> %v0, splat (i64 63)
  %v2 = icmp ult <2 x i1> %v1, %v1
  ret <2 x i1> %v2
}

define i64 @f77(i64 %a0, i1 %a1) {
  %v0 = select i1 %a1, i64 %a0, i64 14
  %v1 = ashr i64 %v0, 14
  ret i64 %v1
}

define <4 x i16> @f78(<4 x i16> %a0, <4 x i16> %a1, <4 x i16> %a2) {
  %v0 = and <4 x i16> %a0, %a0
  %v1 = urem <4 x i16> %v0, %a1
  %v2 = urem <4 x i16> %a2, %a2
  %v3 = sub <4 x i16> %v1, %v2
  ret <4 x i16> %v3
}

define i1 @f79(i1 %a0, i1 noundef %a1) {
  %v0 = lshr exact i1 false, %a0
  %v1 = ashr exact i1 %a1, %a0
  %v2 = shl nuw i1 %v0, %v1
  ret i1 %v2
}

define <8 x i16> @f80(<8 x i16> %a0) {
  %v0 = and <8 x i16> %a0, splat (i16 15)
  %v1 = and <8 x i16> %a0, splat (i16 3)
  %v2 = icmp eq <8 x i16> %v0, %v1
  %v3 = zext <8 x i1> %v2 to <8 x i16>
  ret <8 x i16> %v3
}

define i32 @f81(i32 %a0, i32 %a1) {
  %v0 = or i32 %a1, 16
  %v1 = lshr i32 %a0, %v0
  %v2 = shl i32 %v1, 1
  %v3 = add i32 %v2, 8
  ret i32 %v3
}

define <8 x i1> @f82(<8 x i16> %a0, <8 x i16> %a1) {
  %v0 = and <8 x i16> %a1, %a0
  %v1 = ashr <8 x i16> %v0, splat (i16 10)
  %v2 = icmp eq <8 x i16> %v1, splat (i16 8)
  ret <8 x i1> %v2
}

define <8 x i16> @f83(<8 x i16> %a0) {
  %v0 = call <8 x i16> @llvm.sshl.sat.v8i16(<8 x i16> %a0, <8 x i16> splat (i16 8))
  %v1 = call <8 x i16> @llvm.fshl.v8i16(<8 x i16> %a0, <8 x i16> %v0, <8 x i16> %v0)
  %v2 = call <8 x i16> @llvm.fshl.v8i16(<8 x i16> %v1, <8 x i16> %v1, <8 x i16> splat (i16 8))
  ret <8 x i16> %v2
}

define i1 @f84(<4 x i1> %a0, <4 x i16> %a1) {
  %v0 = select <4 x i1> %a0, <4 x i16> splat (i16 15), <4 x i16> %a1
  %v1 = extractelement <4 x i16> %v0, i32 4
  %v2 = extractelement <4 x i16> %v0, i32 2
  %v3 = icmp ugt i16 %v1, 0
  %v4 = icmp ugt i16 %v2, 32767
  %v5 = xor i1 %v3, %v4
  ret i1 %v5
}

define <4 x i1> @f85(<4 x i1> %a0) {
  %v0 = zext <4 x i1> %a0 to <4 x i16>
  %v1 = and <4 x i16> %v0, splat (i16 -129)
  %v2 = lshr exact <4 x i16> %v1, %v0
  %v3 = icmp sgt <4 x i16> %v2, splat (i16 -128)
  %v4 = and <4 x i1> %v3, %v3
  ret <4 x i1> %v4
}

define i16 @f86(<4 x i16> %a0, <4 x i16> %a1, <4 x i16> %a2) {
  %v0 = call i16 @llvm.vector.reduce.and.v4i16(<4 x i16> %a0)
  %v1 = call i16 @llvm.vector.reduce.smin.v4i16(<4 x i16> %a1)
  %v2 = xor i16 %v1, %v0
  %v3 = call i16 @llvm.vector.reduce.umax.v4i16(<4 x i16> %a2)
  %v4 = xor i16 %v2, %v3
  ret i16 %v4
}

define <4 x i32> @f87(<4 x i32> %a0, <4 x i32> %a1, <4 x i32> %a2) {
  %v0 = call <4 x i32> @llvm.cttz.v4i32(<4 x i32> %a1, i1 false)
  %v1 = sub <4 x i32> %v0, splat (i32 264241152)
  %v2 = ashr <4 x i32> %v1, splat (i32 -1272430862)
  %v3 = sub <4 x i32> %a0, %v2
  %v4 = xor <4 x i32> %a2, %a2
  %v5 = ashr <4 x i32> %v3, %v4
  ret <4 x i32> %v5
}

define i16 @f88(i16 %a0, i16 %a1) {
  %v0 = lshr i16 %a1, 15
  %v1 = icmp ult i16 %a0, 15
  %v2 = select i1 %v1, i16 %v0, i16 0
  ret i16 %v2
}

define <2 x i16> @f89(<2 x i16> %a0, <2 x i16> %a1, <2 x i16> %a2) {
  %v0 = mul <2 x i16> %a0, %a1
  %v1 = call <2 x i16> @llvm.abs.v2i16(<2 x i16> %a1, i1 false)
  %v2 = xor <2 x i16> %v0, %v1
  %v3 = call { <2 x i16>, <2 x i1> } @llvm.smul.with.overflow.v2i16(<2 x i16> %a2, <2 x i16> %a0)
  %v4 = extractvalue { <2 x i16>, <2 x i1> } %v3, 0
  %v5 = extractvalue { <2 x i16>, <2 x i1> } %v3, 1
  %v6 = zext <2 x i1> %v5 to <2 x i16>
  %v7 = add <2 x i16> %v4, %v6
  %v8 = xor <2 x i16> %v2, %v7
  ret <2 x i16> %v8
}

define <2 x i8> @f90(<2 x i8> %a0) {
  %v0 = or <2 x i8> %a0, %a0
  %v1 = or <2 x i8> %v0, splat (i8 7)
  call void @use.v2i8(<2 x i8> %v1)
  %v2 = and <2 x i8> %v1, splat (i8 2)
  ret <2 x i8> %v2
}

define <8 x i16> @f91(<8 x i1> %a0, <8 x i1> %a1, <8 x i16> %a2) {
  %v0 = and <8 x i1> %a1, <i1 false, i1 true, i1 false, i1 true, i1 true, i1 true, i1 false, i1 true>
  call void @use.v8i1(<8 x i1> %v0)
  %v1 = and <8 x i1> %a0, %v0
  %v2 = and <8 x i16> %a2, splat (i16 -4)
  %v3 = icmp sgt <8 x i16> %v2, %v2
  %v4 = and <8 x i1> %v3, %v1
  %v5 = select <8 x i1> %v4, <8 x i16> %a2, <8 x i16> splat (i16 -32768)
  ret <8 x i16> %v5
}

define <8 x i1> @f92(<8 x i16> %a0) {
  %v0 = icmp slt <8 x i16> %a0, splat (i16 128)
  %v1 = call <8 x i1> @llvm.fshl.v8i1(<8 x i1> %v0, <8 x i1> %v0, <8 x i1> zeroinitializer)
  call void @use.v8i1(<8 x i1> %v1)
  ret <8 x i1> %v1
}

define <8 x i16> @f93(<8 x i16> %a0, <8 x i16> %a1, <8 x i16> %a2) {
  %v0 = and <8 x i16> %a0, %a1
  %v1 = ashr <8 x i16> %v0, splat (i16 14)
  %v2 = and <8 x i16> %a2, %v1
  %v3 = and <8 x i16> %v2, splat (i16 -257)
  ret <8 x i16> %v3
}

define i8 @f94(i8 %a0, i8 %a1, i8 %a2) {
  %v0 = mul i8 %a0, %a1
  %v1 = call i8 @llvm.abs.i8(i8 %a1, i1 true)
  %v2 = xor i8 %v1, %v0
  %v3 = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %a0, i8 %a2)
  %v4 = extractvalue { i8, i1 } %v3, 0
  %v5 = extractvalue { i8, i1 } %v3, 1
  %v6 = zext i1 %v5 to i8
  %v7 = add i8 %v6, %v4
  %v8 = xor i8 %v2, %v7
  ret i8 %v8
}

define <2 x i16> @f95(<2 x i16> %a0, <2 x i16> %a1, <2 x i16> %a2) {
  %v0 = or <2 x i16> %a1, splat (i16 1)
  %v1 = srem <2 x i16> %a0, %v0
  %v2 = call <2 x i16> @llvm.bswap.v2i16(<2 x i16> %a1)
  %v3 = xor <2 x i16> %v1, %v2
  %v4 = icmp ne <2 x i16> %a2, %a0
  %v5 = sext <2 x i1> %v4 to <2 x i16>
  %v6 = xor <2 x i16> %v3, %v5
  ret <2 x i16> %v6
}

define i1 @f96(i8 %a0, i8 %a1) {
entry:
  %v0 = ashr i8 %a0, 3
  br label %b1
b1:
  %v1 = lshr i8 %a1, 4
  %v2 = icmp sle i8 %v1, %v0
  ret i1 %v2
}

define <8 x i16> @f97(<8 x i16> %a0, <8 x i16> %a1, <8 x i16> %a2) {
  %v0 = or <8 x i16> %a1, splat (i16 1)
  %v1 = urem <8 x i16> %a0, %v0
  %v2 = call <8 x i16> @llvm.ctpop.v8i16(<8 x i16> %a1)
  %v3 = xor <8 x i16> %v1, %v2
  %v4 = icmp eq <8 x i16> %a2, %a0
  %v5 = sext <8 x i1> %v4 to <8 x i16>
  %v6 = xor <8 x i16> %v5, %v3
  ret <8 x i16> %v6
}

define i64 @f98(i64 %a0, i64 %a1, i64 %a2) {
  %v0 = xor i64 %a1, %a0
  %v1 = call i64 @llvm.sadd.sat.i64(i64 %a2, i64 %a1)
  %v2 = xor i64 %v0, %v1
  %v3 = icmp uge i64 %a0, %a2
  %v4 = sext i1 %v3 to i64
  %v5 = xor i64 %v2, %v4
  ret i64 %v5
}

define <8 x i1> @f99(<8 x i8> %a0, <8 x i8> %a1) {
  %v0 = icmp ult <8 x i8> %a0, %a0
  %v1 = icmp sge <8 x i8> %a1, splat (i8 2)
  %v2 = or <8 x i1> %v0, %v1
  %v3 = xor <8 x i1> %v0, %v2
  ret <8 x i1> %v3
}

define i1 @f100(i1 %a0, i16 %a1, i16 %a2) {
  %v0 = icmp sge i16 %a1, %a2
  %v1 = select i1 %a0, i1 %a0, i1 %v0
  %v2 = select i1 %v1, i1 %v1, i1 true
  ret i1 %v2
}

define <2 x i1> @f101(<2 x i64> %a0) {
  %v0 = sdiv <2 x i64> %a0, splat (i64 70368744177664)
  call void @use.v2i64(<2 x i64> %v0)
  %v1 = mul nsw <2 x i64> %v0, splat (i64 70368744177664)
  %v2 = sub <2 x i64> %a0, %v1
  %v3 = icmp ult <2 x i64> %v2, splat (i64 -4294967297)
  ret <2 x i1> %v3
}

define i8 @f102(i8 %a0, i8 %a1, i8 %a2) {
  %v0 = and i8 %a1, 7
  %v1 = shl i8 %a0, %v0
  %v2 = call i8 @llvm.usub.sat.i8(i8 %a1, i8 %a2)
  %v3 = xor i8 %v1, %v2
  %v4 = icmp uge i8 %a2, %a0
  %v5 = sext i1 %v4 to i8
  %v6 = xor i8 %v3, %v5
  ret i8 %v6
}

define i16 @f103(i16 %a0, i16 %a1, i16 %a2) {
  %v0 = sub i16 %a0, %a1
  %v1 = call i16 @llvm.umax.i16(i16 %a1, i16 %a2)
  %v2 = xor i16 %v1, %v0
  %v3 = call { i16, i1 } @llvm.umul.with.overflow.i16(i16 %a2, i16 %a0)
  %v4 = extractvalue { i16, i1 } %v3, 0
  %v5 = extractvalue { i16, i1 } %v3, 1
  %v6 = zext i1 %v5 to i16
  %v7 = add i16 %v6, %v4
  %v8 = xor i16 %v2, %v7
  ret i16 %v8
}

define <4 x i16> @f104(<4 x i8> %a0) {
  %v0 = or <4 x i8> %a0, splat (i8 6)
  %v1 = zext <4 x i8> %v0 to <4 x i16>
  %v2 = srem <4 x i16> splat (i16 2), %v1
  ret <4 x i16> %v2
}

define <4 x i16> @f105(<4 x i16> %a0, <4 x i16> %a1, <4 x i16> %a2) {
  %v0 = or <4 x i16> %a1, splat (i16 1)
  %v1 = urem <4 x i16> %a0, %v0
  %v2 = call <4 x i16> @llvm.ctpop.v4i16(<4 x i16> %a1)
  %v3 = xor <4 x i16> %v1, %v2
  %v4 = icmp eq <4 x i16> %a2, %a0
  %v5 = sext <4 x i1> %v4 to <4 x i16>
  %v6 = xor <4 x i16> %v3, %v5
  ret <4 x i16> %v6
}

define <4 x i8> @f106(<4 x i8> %a0, <8 x i8> %a1) {
  %v0 = shufflevector <8 x i8> %a1, <8 x i8> poison, <4 x i32> <i32 0, i32 0, i32 1, i32 1>
  %v1 = or <4 x i8> %a0, %v0
  %v2 = or <4 x i8> %a0, %v0
  %v3 = or <4 x i8> %v1, %v2
  call void @use.v4i8(<4 x i8> %v3)
  ret <4 x i8> %v3
}

define i8 @f107(<2 x i8> %a0, <2 x i8> %a1, <2 x i8> %a2) {
  %v0 = call i8 @llvm.vector.reduce.mul.v2i8(<2 x i8> %a0)
  %v1 = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %a1)
  %v2 = xor i8 %v0, %v1
  %v3 = call i8 @llvm.vector.reduce.umin.v2i8(<2 x i8> %a2)
  %v4 = xor i8 %v2, %v3
  ret i8 %v4
}

define i16 @f108(<2 x i32> %a0) {
  %v0 = add <2 x i32> %a0, zeroinitializer
  %v1 = icmp ult <2 x i32> %v0, splat (i32 65536)
  %v2 = icmp slt <2 x i32> %a0, zeroinitializer
  %v3 = select <2 x i1> %v2, <2 x i32> <i32 0, i32 31>, <2 x i32> splat (i32 65535)
  %v4 = select <2 x i1> %v1, <2 x i32> %a0, <2 x i32> %v3
  %v5 = extractelement <2 x i32> %v4, i32 1
  %v6 = extractelement <2 x i32> %v4, i32 0
  %v7 = sub i32 %v5, %v6
  %v8 = trunc i32 %v7 to i16
  ret i16 %v8
}

define i16 @f109(i16 %a0, i16 %a1) {
  %v0 = shl nuw i16 %a1, -32767
  %v1 = ashr i16 %v0, %a0
  %v2 = icmp uge i16 %a0, 16
  %v3 = select i1 %v2, i16 -1, i16 %v1
  ret i16 %v3
}

define <2 x i32> @f110(<2 x i32> %a0, <2 x i32> %a1) {
  %v0 = shufflevector <2 x i32> %a0, <2 x i32> %a1, <2 x i32> <i32 0, i32 2>
  %v1 = shufflevector <2 x i32> %a0, <2 x i32> %a1, <2 x i32> <i32 1, i32 3>
  %v2 = call noundef <2 x i32> @llvm.umin.v2i32(<2 x i32> %v1, <2 x i32> %v0)
  call void @use.v2i32(<2 x i32> %v2)
  ret <2 x i32> %v2
}

define <4 x i1> @f111(<4 x i32> %a0, <4 x i32> %a1) {
  %v0 = xor <4 x i32> %a0, %a1
  call void @use.v4i32(<4 x i32> %v0)
  %v1 = call <4 x i32> @llvm.ushl.sat.v4i32(<4 x i32> %a0, <4 x i32> splat (i32 16))
  %v2 = call <4 x i32> @llvm.fshr.v4i32(<4 x i32> %v0, <4 x i32> %v1, <4 x i32> splat (i32 1))
  %v3 = icmp eq <4 x i32> %v2, splat (i32 2147483647)
  %v4 = icmp eq <4 x i32> %v2, splat (i32 2147483647)
  %v5 = and <4 x i1> %v3, %v4
  ret <4 x i1> %v5
}

define <8 x i1> @f112(<8 x i8> %a0) {
  %v0 = shufflevector <8 x i8> %a0, <8 x i8> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  %v1 = trunc <8 x i8> %v0 to <8 x i1>
  ret <8 x i1> %v1
}

define i1 @f113(i1 %a0, i1 %a1, i1 %a2) {
  %v0 = xor i1 %a0, %a1
  %v1 = call i1 @llvm.sadd.sat.i1(i1 %a2, i1 %a1)
  %v2 = xor i1 %v0, %v1
  %v3 = icmp ule i1 %a2, %a0
  %v4 = xor i1 %v2, %v3
  ret i1 %v4
}

define <4 x i32> @f114(<4 x i32> %a0, <4 x i32> %a1, <4 x i32> %a2) {
  %v0 = and <4 x i32> %a1, splat (i32 31)
  %v1 = shl <4 x i32> %a0, %v0
  %v2 = call <4 x i32> @llvm.usub.sat.v4i32(<4 x i32> %a1, <4 x i32> %a2)
  %v3 = xor <4 x i32> %v1, %v2
  %v4 = icmp uge <4 x i32> %a2, %a0
  %v5 = sext <4 x i1> %v4 to <4 x i32>
  %v6 = xor <4 x i32> %v3, %v5
  ret <4 x i32> %v6
}

define <4 x i16> @f115(<4 x i16> %a0) {
  %v0 = call <4 x i16> @llvm.bswap.v4i16(<4 x i16> %a0)
  %v1 = lshr <4 x i16> %v0, splat (i16 15)
  %v2 = sub nsw <4 x i16> zeroinitializer, %v1
  %v3 = call <4 x i16> @llvm.cttz.v4i16(<4 x i16> %v2, i1 false)
  %v4 = or <4 x i16> %v3, splat (i16 127)
  call void @use.v4i16(<4 x i16> %v4)
  ret <4 x i16> %v4
}

define <4 x i1> @f116(<4 x i1> %a0, <4 x i8> %a1, <4 x i8> %a2, <4 x i16> %a3) {
  %v0 = icmp eq <4 x i16> %a3, %a3
  %v1 = select <4 x i1> %v0, <4 x i8> %a1, <4 x i8> %a1
  %v2 = xor <4 x i1> %a0, zeroinitializer
  %v3 = select <4 x i1> %v2, <4 x i8> zeroinitializer, <4 x i8> %a2
  call void @use.v4i8(<4 x i8> %v3)
  %v4 = icmp ne <4 x i8> %v1, %v3
  call void @use.v4i1(<4 x i1> %v4)
  ret <4 x i1> %v4
}

define <8 x i16> @f117(<8 x i16> %a0, <8 x i16> %a1) {
entry:
  %v0 = icmp ne <8 x i16> %a1, <i16 -21846, i16 -21846, i16 1024, i16 -21846, i16 -21846, i16 -21846, i16 -21846, i16 -21846>
  %v1 = select <8 x i1> %v0, <8 x i16> %a0, <8 x i16> splat (i16 -1)
  br label %b1
b1:
  %v2 = ashr <8 x i16> %v1, %v1
  ret <8 x i16> %v2
}

define i1 @f118(i32 %a0, i64 %a1, i64 %a2) {
  %v0 = lshr i64 %a2, 61
  call void @use.i64(i64 %v0)
  %v1 = select i1 true, i64 %a1, i64 %v0
  %v2 = shl i32 %a0, 16
  %v3 = zext i32 %v2 to i64
  %v4 = icmp ult i64 %v1, %v3
  ret i1 %v4
}

define i32 @f119(i32 %a0, i32 %a1) {
  %v0 = shl i32 %a0, %a1
  %v1 = call i32 @llvm.ushl.sat.i32(i32 2, i32 %v0)
  ret i32 %v1
}

define <2 x i64> @f120(<2 x i8> %a0) {
  %v0 = sext <2 x i8> %a0 to <2 x i64>
  %v1 = sext <2 x i8> %a0 to <2 x i64>
  %v2 = or <2 x i64> %v0, %v1
  %v3 = call <2 x i64> @llvm.cttz.v2i64(<2 x i64> %v2, i1 false)
  call void @use.v2i64(<2 x i64> %v3)
  ret <2 x i64> %v3
}

define i32 @f121(i32 %a0) {
  %v0 = icmp slt i32 %a0, -32768
  %v1 = icmp sgt i32 %a0, 32767
  %v2 = select i1 %v1, i32 32767, i32 %a0
  %v3 = select i1 %v0, i32 -32768, i32 %v2
  ret i32 %v3
}

define <8 x i16> @f122(<8 x i16> %a0, <8 x i16> %a1) {
  %v0 = call <8 x i16> @llvm.fshl.v8i16(<8 x i16> %a0, <8 x i16> %a0, <8 x i16> splat (i16 1))
  %v1 = call <8 x i16> @llvm.bswap.v8i16(<8 x i16> %a1)
  %v2 = call <8 x i16> @llvm.smax.v8i16(<8 x i16> %v0, <8 x i16> %v1)
  ret <8 x i16> %v2
}

define i16 @f123(i16 %a0) {
  %v0 = and i16 %a0, 15
  %v1 = add i16 %v0, -4096
  ret i16 %v1
}

define <8 x i8> @f124(<8 x i8> %a0, <8 x i8> %a1) {
  %v0 = shufflevector <8 x i8> %a0, <8 x i8> poison, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 1, i32 1, i32 1, i32 1>
  %v1 = shufflevector <8 x i8> %v0, <8 x i8> poison, <8 x i32> <i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3>
  %v2 = ashr <8 x i8> %v1, %v1
  %v3 = or <8 x i8> %v2, %a1
  ret <8 x i8> %v3
}

define <8 x i16> @f125(<8 x i16> %a0) {
  %v0 = and <8 x i16> splat (i16 -5), %a0
  %v1 = call <8 x i16> @llvm.usub.sat.v8i16(<8 x i16> %v0, <8 x i16> splat (i16 -4))
  ret <8 x i16> %v1
}

define <8 x i8> @f126(<8 x i8> %a0, <8 x i16> %a1) {
  %v0 = add <8 x i16> %a1, %a1
  %v1 = trunc <8 x i16> %v0 to <8 x i8>
  %v2 = shufflevector <8 x i8> %v1, <8 x i8> poison, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 1, i32 1, i32 1, i32 1>
  %v3 = zext <8 x i8> %a0 to <8 x i16>
  %v4 = icmp uge <8 x i16> %v3, %v3
  %v5 = add <8 x i8> %v2, %a0
  %v6 = trunc <8 x i8> %v5 to <8 x i1>
  %v7 = select <8 x i1> %v6, <8 x i1> <i1 true, i1 true, i1 true, i1 false, i1 false, i1 true, i1 false, i1 false>, <8 x i1> %v4
  %v8 = select <8 x i1> %v7, <8 x i8> zeroinitializer, <8 x i8> %v2
  ret <8 x i8> %v8
}

define i32 @f127(i32 %a0, i32 %a1, i32 %a2) {
  %v0 = shl i32 1, %a1
  %v1 = and i32 %v0, %a0
  %v2 = icmp eq i32 %v1, 0
  %v3 = zext i1 %v2 to i32
  %v4 = and i32 %a0, 4088
  call void @use.i32(i32 %v4)
  %v5 = icmp eq i32 %v4, %a2
  %v6 = select i1 %v5, i32 1, i32 %v3
  ret i32 %v6
}

declare <2 x i64> @llvm.bswap.v2i64(<2 x i64>)
declare i8 @llvm.sshl.sat.i8(i8, i8)
declare i16 @llvm.cttz.i16(i16, i1)
declare { <2 x i16>, <2 x i1> } @llvm.usub.with.overflow.v2i16(<2 x i16>, <2 x i16>)
declare i64 @llvm.ushl.sat.i64(i64, i64)
declare <8 x i16> @llvm.abs.v8i16(<8 x i16>, i1)
declare { <8 x i16>, <8 x i1> } @llvm.smul.with.overflow.v8i16(<8 x i16>, <8 x i16>)
declare <4 x i32> @llvm.umax.v4i32(<4 x i32>, <4 x i32>)
declare i8 @llvm.umin.i8(i8, i8)
declare { i8, i1 } @llvm.ssub.with.overflow.i8(i8, i8)
declare i16 @llvm.bswap.i16(i16)
declare void @use.i16(i16)
declare <4 x i1> @llvm.ctlz.v4i1(<4 x i1>, i1)
declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>)
declare i32 @llvm.umin.i32(i32, i32)
declare void @use.v4i16(<4 x i16>)
declare <4 x i16> @llvm.cttz.v4i16(<4 x i16>, i1)
declare i32 @llvm.vector.reduce.or.v2i32(<2 x i32>)
declare i32 @llvm.vector.reduce.smax.v2i32(<2 x i32>)
declare <2 x i16> @llvm.uadd.sat.v2i16(<2 x i16>, <2 x i16>)
declare <4 x i32> @llvm.fshr.v4i32(<4 x i32>, <4 x i32>, <4 x i32>)
declare void @use.v4i32(<4 x i32>)
declare <2 x i64> @llvm.bitreverse.v2i64(<2 x i64>)
declare <8 x i32> @llvm.uadd.sat.v8i32(<8 x i32>, <8 x i32>)
declare void @use.v2i16(<2 x i16>)
declare <2 x i16> @llvm.ssub.sat.v2i16(<2 x i16>, <2 x i16>)
declare <8 x i16> @llvm.umax.v8i16(<8 x i16>, <8 x i16>)
declare { <8 x i16>, <8 x i1> } @llvm.umul.with.overflow.v8i16(<8 x i16>, <8 x i16>)
declare i32 @llvm.vector.reduce.umax.v2i32(<2 x i32>)
declare <2 x i8> @llvm.smin.v2i8(<2 x i8>, <2 x i8>)
declare { <2 x i8>, <2 x i1> } @llvm.sadd.with.overflow.v2i8(<2 x i8>, <2 x i8>)
declare i32 @llvm.smin.i32(i32, i32)
declare <8 x i16> @llvm.sshl.sat.v8i16(<8 x i16>, <8 x i16>)
declare void @use.i1(i1)
declare i1 @llvm.fshl.i1(i1, i1, i1)
declare i1 @llvm.sshl.sat.i1(i1, i1)
declare <2 x i32> @llvm.usub.sat.v2i32(<2 x i32>, <2 x i32>)
declare <4 x i16> @llvm.bswap.v4i16(<4 x i16>)
declare <8 x i16> @llvm.sadd.sat.v8i16(<8 x i16>, <8 x i16>)
declare <2 x i64> @llvm.fshl.v2i64(<2 x i64>, <2 x i64>, <2 x i64>)
declare void @use.v2i64(<2 x i64>)
declare i16 @llvm.fshl.i16(i16, i16, i16)
declare i16 @llvm.sshl.sat.i16(i16, i16)
declare i64 @llvm.smin.i64(i64, i64)
declare { i64, i1 } @llvm.sadd.with.overflow.i64(i64, i64)
declare void @use.i8(i8)
declare <4 x i64> @llvm.usub.sat.v4i64(<4 x i64>, <4 x i64>)
declare i32 @llvm.vector.reduce.and.v2i32(<2 x i32>)
declare i32 @llvm.vector.reduce.smin.v2i32(<2 x i32>)
declare void @use.v2i32(<2 x i32>)
declare i32 @llvm.ssub.sat.i32(i32, i32)
declare i16 @llvm.smin.i16(i16, i16)
declare void @llvm.assume(i1)
declare <4 x i16> @llvm.umax.v4i16(<4 x i16>, <4 x i16>)
declare <8 x i8> @llvm.fshl.v8i8(<8 x i8>, <8 x i8>, <8 x i8>)
declare <8 x i8> @llvm.sshl.sat.v8i8(<8 x i8>, <8 x i8>)
declare <2 x i32> @llvm.bswap.v2i32(<2 x i32>)
declare <2 x i64> @llvm.ctpop.v2i64(<2 x i64>)
declare i16 @llvm.vector.reduce.add.v4i16(<4 x i16>)
declare i16 @llvm.vector.reduce.or.v4i16(<4 x i16>)
declare i16 @llvm.vector.reduce.smax.v4i16(<4 x i16>)
declare i1 @llvm.vector.reduce.mul.v4i1(<4 x i1>)
declare i1 @llvm.vector.reduce.xor.v4i1(<4 x i1>)
declare i1 @llvm.vector.reduce.umin.v4i1(<4 x i1>)
declare <8 x i16> @llvm.fshl.v8i16(<8 x i16>, <8 x i16>, <8 x i16>)
declare i16 @llvm.vector.reduce.and.v4i16(<4 x i16>)
declare i16 @llvm.vector.reduce.smin.v4i16(<4 x i16>)
declare i16 @llvm.vector.reduce.umax.v4i16(<4 x i16>)
declare <4 x i32> @llvm.cttz.v4i32(<4 x i32>, i1)
declare <2 x i16> @llvm.abs.v2i16(<2 x i16>, i1)
declare { <2 x i16>, <2 x i1> } @llvm.smul.with.overflow.v2i16(<2 x i16>, <2 x i16>)
declare void @use.v2i8(<2 x i8>)
declare void @use.v8i1(<8 x i1>)
declare <8 x i1> @llvm.fshl.v8i1(<8 x i1>, <8 x i1>, <8 x i1>)
declare i8 @llvm.abs.i8(i8, i1)
declare { i8, i1 } @llvm.smul.with.overflow.i8(i8, i8)
declare <2 x i16> @llvm.bswap.v2i16(<2 x i16>)
declare <8 x i16> @llvm.ctpop.v8i16(<8 x i16>)
declare i64 @llvm.sadd.sat.i64(i64, i64)
declare i8 @llvm.usub.sat.i8(i8, i8)
declare i16 @llvm.umax.i16(i16, i16)
declare { i16, i1 } @llvm.umul.with.overflow.i16(i16, i16)
declare <4 x i16> @llvm.ctpop.v4i16(<4 x i16>)
declare void @use.v4i8(<4 x i8>)
declare i8 @llvm.vector.reduce.mul.v2i8(<2 x i8>)
declare i8 @llvm.vector.reduce.xor.v2i8(<2 x i8>)
declare i8 @llvm.vector.reduce.umin.v2i8(<2 x i8>)
declare <2 x i32> @llvm.umin.v2i32(<2 x i32>, <2 x i32>)
declare <4 x i32> @llvm.ushl.sat.v4i32(<4 x i32>, <4 x i32>)
declare i1 @llvm.sadd.sat.i1(i1, i1)
declare <4 x i32> @llvm.usub.sat.v4i32(<4 x i32>, <4 x i32>)
declare void @use.v4i1(<4 x i1>)
declare void @use.i64(i64)
declare i32 @llvm.ushl.sat.i32(i32, i32)
declare <2 x i64> @llvm.cttz.v2i64(<2 x i64>, i1)
declare <8 x i16> @llvm.bswap.v8i16(<8 x i16>)
declare <8 x i16> @llvm.smax.v8i16(<8 x i16>, <8 x i16>)
declare <8 x i16> @llvm.usub.sat.v8i16(<8 x i16>, <8 x i16>)
declare void @use.i32(i32)
