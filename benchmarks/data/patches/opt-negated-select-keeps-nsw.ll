; llvm: 12
; file: Transforms/InstCombine/InstCombineNegator.cpp
; function: Negator::visitImpl
; RUN: opt -passes=instcombine -S < %s | FileCheck %s

define i32 @minus_either_sign(i32 %x, i32 %y, i1 %c) {
  %negated = sub i32 0, %x
  %either = select i1 %c, i32 %negated, i32 %x
  %r = sub i32 %y, %either
  ret i32 %r
}
