; upstream: none known
; shape: slp-vectorizer | wrong value | extend funnel icmp select | size 14
; kind: miscompile
; target: opt
; flags: -passes=slp-vectorizer
; bad: 19 20 21 22
; good: 18
; input: i8 0, i8 0, i8 0, i8 3, i8 0, i8 63, i8 1, i8 5, i8 6, i8 0, i8 -1, i8 0
; expect: i32 0
; got: i32 224
define i32 @f(i8 %a0, i8 %a1, i8 %a2, i8 %a3, i8 %a4, i8 %a5, i8 %a6, i8 %a7, i8 %a8, i8 %a9, i8 %a10, i8 %a11) {
  %v0 = call i8 @llvm.fshl.i8(i8 %a2, i8 %a3, i8 %a4)
  %v1 = call i8 @llvm.fshl.i8(i8 %a5, i8 %a6, i8 %a7)
  %v2 = call i8 @llvm.fshl.i8(i8 %a1, i8 %a8, i8 %a0)
  %v3 = call i8 @llvm.fshl.i8(i8 %a9, i8 %a10, i8 %a11)
  %v4 = zext i8 %v0 to i32
  %v5 = zext i8 %v1 to i32
  %v6 = zext i8 %v2 to i32
  %v7 = zext i8 %v3 to i32
  %v8 = icmp slt i32 %v4, %v5
  %v9 = select i1 %v8, i32 %v4, i32 %v5
  %v10 = icmp slt i32 %v9, %v6
  %v11 = select i1 %v10, i32 %v9, i32 %v6
  %v12 = icmp slt i32 %v11, %v7
  %v13 = select i1 %v12, i32 %v11, i32 %v7
  ret i32 %v13
}

declare i8 @llvm.fshl.i8(i8, i8, i8)
