; llvm: 17
; file: Transforms/InstCombine/InstCombineSelect.cpp
; function: foldSelectCtlzToCttz
; RUN: opt -passes=instcombine -S < %s | FileCheck %s

define i32 @trailing_zeros(i32 %x) {
  %negated = sub i32 0, %x
  %lowest = and i32 %negated, %x
  %zeros = call i32 @llvm.ctlz.i32(i32 %lowest, i1 true)
  %place = xor i32 %zeros, 31
  %is_zero = icmp eq i32 %x, 0
  %r = select i1 %is_zero, i32 32, i32 %place
  ret i32 %r
}

declare i32 @llvm.ctlz.i32(i32, i1)
