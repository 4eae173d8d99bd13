; llvm: 17
; file: Transforms/InstCombine/InstCombineSelect.cpp
; function: foldBitCeil
; RUN: opt -passes=instcombine -S < %s | FileCheck %s

define i32 @round_up(i32 %x) {
  %less = add i32 %x, -1
  %zeros = call i32 @llvm.ctlz.i32(i32 %less, i1 false)
  %bits = sub i32 32, %zeros
  %power = shl i32 1, %bits
  %is_large = icmp ugt i32 %x, 1
  %r = select i1 %is_large, i32 %power, i32 1
  ret i32 %r
}

define i32 @round_up_negated(i32 %x) {
  %less = sub i32 -4, %x
  %zeros = call i32 @llvm.ctlz.i32(i32 %less, i1 false)
  %bits = sub i32 32, %zeros
  %power = shl i32 1, %bits
  %moved = add i32 %x, 4
  %is_large = icmp ult i32 %moved, -2
  %r = select i1 %is_large, i32 %power, i32 1
  ret i32 %r
}

define i32 @round_up_from_a_difference(i32 %x) {
  %less = sub i32 -2, %x
  %zeros = call i32 @llvm.ctlz.i32(i32 %less, i1 false)
  %bits = sub i32 32, %zeros
  %power = shl i32 1, %bits
  %is_large = icmp ult i32 %x, -2
  %r = select i1 %is_large, i32 %power, i32 1
  ret i32 %r
}

declare i32 @llvm.ctlz.i32(i32, i1)
