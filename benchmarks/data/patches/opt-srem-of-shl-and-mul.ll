; llvm: 17
; file: Transforms/InstCombine/InstCombineMulDivRem.cpp
; function: simplifyIRemMulShl
; RUN: opt -passes=instcombine -S < %s | FileCheck %s

define i8 @unsigned_remainder(i8 %x) {
  %a = mul nuw i8 %x, 21
  %b = mul nuw i8 %x, 6
  %r = urem i8 %a, %b
  ret i8 %r
}

define i8 @signed_remainder(i8 %x) {
  %a = shl nsw i8 %x, 4
  %b = mul nsw i8 %x, 6
  %r = srem i8 %a, %b
  ret i8 %r
}
