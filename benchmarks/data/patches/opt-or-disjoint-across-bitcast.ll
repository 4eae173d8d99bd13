; llvm: 22
; file: Transforms/Vectorize/VectorCombine.cpp
; function: VectorCombine::foldBitOpOfCastConstant
; RUN: opt -passes=vector-combine -mtriple=x86_64-unknown-linux-gnu -S < %s | FileCheck %s

define <2 x i16> @masked_halves(i32 %x) {
  %halves = bitcast i32 %x to <2 x i16>
  %r = and <2 x i16> %halves, <i16 255, i16 15>
  ret <2 x i16> %r
}

define <4 x i32> @marked_words(<4 x i16> %v) {
  %wide = zext <4 x i16> %v to <4 x i32>
  %r = or <4 x i32> %wide, <i32 1, i32 2, i32 4, i32 8>
  ret <4 x i32> %r
}
