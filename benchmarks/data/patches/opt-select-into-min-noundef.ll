; llvm: 17
; file: Transforms/InstCombine/InstructionCombining.cpp
; function: InstCombinerImpl::FoldOpIntoSelect
; RUN: opt -passes=instcombine -S < %s | FileCheck %s

define i32 @largest_of_a_choice(i1 %c, i32 %x) {
  %choice = select i1 %c, i32 %x, i32 40
  %r = call i32 @llvm.umax.i32(i32 %choice, i32 9)
  ret i32 %r
}

declare i32 @llvm.umax.i32(i32, i32)
