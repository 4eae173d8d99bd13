; upstream: none known
; shape: loop-simplify | new UB | extreme icmp store | attribute | size 6
; kind: miscompile
; target: opt
; flags: -passes=loop-simplify
; bad: 18 19 20 21 22
; good:
; input: i8 poison, ptr to [0 x i8] zeroinitializer at 0x10000000001, i8 0, i1 false, i8 3, i8 8
; expect: void
; got: UB
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"

define void @f(i8 %a0, ptr %a1, i8 %a2, i1 %a3, i8 %a4, i8 %a5) {
entry:
  br label %b1
b1:
  br i1 %a3, label %b2, label %b3
b2:
  %v0 = call noundef i8 @llvm.smin.i8(i8 %a0, i8 %a5)
  store i8 %v0, ptr %a1, align 1
  %v1 = icmp eq i8 %a2, %a4
  br i1 %v1, label %b3, label %b1
b3:
  ret void
}

declare i8 @llvm.smin.i8(i8, i8)
