; upstream: none known
; shape: slp-vectorizer | signal | abs count logic store | size 16
; kind: crash
; target: opt
; flags: -passes=slp-vectorizer -slp-min-tree-size=1
; bad: 20 21
; good: 17 18 19 22
define i16 @f(ptr %a0, i16 %a1, i16 %a2, i16 %a3, i16 %a4, i16 %a5, i16 %a6, i16 %a7, i16 %a8) {
  %v0 = call i16 @llvm.abs.i16(i16 %a1, i1 false)
  %v1 = call i16 @llvm.abs.i16(i16 %a2, i1 false)
  %v2 = call i16 @llvm.abs.i16(i16 %a3, i1 false)
  %v3 = call i16 @llvm.abs.i16(i16 %a4, i1 false)
  %v4 = call i16 @llvm.abs.i16(i16 %a5, i1 false)
  %v5 = call i16 @llvm.ctlz.i16(i16 %a6, i1 false)
  %v6 = call i16 @llvm.abs.i16(i16 %a7, i1 false)
  %v7 = call i16 @llvm.abs.i16(i16 %a8, i1 false)
  %v8 = xor i16 %v1, %v0
  %v9 = xor i16 %v8, %v5
  %v10 = xor i16 %v9, %v6
  %v11 = xor i16 %v4, %v10
  %v12 = xor i16 %v3, %v11
  %v13 = xor i16 %v7, %v12
  %v14 = xor i16 %v2, %v13
  store i16 %v14, ptr %a0, align 2
  ret i16 %v6
}

declare i16 @llvm.abs.i16(i16, i1)
declare i16 @llvm.ctlz.i16(i16, i1)
