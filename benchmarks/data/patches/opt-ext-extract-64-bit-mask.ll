; llvm: 21
; file: Transforms/Vectorize/VectorCombine.cpp
; function: VectorCombine::scalarizeExtExtract
; RUN: opt -passes=vector-combine -mtriple=aarch64-unknown-linux-gnu -S < %s | FileCheck %s

define i32 @sum_of_bytes(<4 x i8> %v) {
  %wide = zext <4 x i8> %v to <4 x i32>
  %a = extractelement <4 x i32> %wide, i64 0
  %b = extractelement <4 x i32> %wide, i64 1
  %c = extractelement <4 x i32> %wide, i64 2
  %d = extractelement <4 x i32> %wide, i64 3
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %r = add i32 %ab, %cd
  ret i32 %r
}
