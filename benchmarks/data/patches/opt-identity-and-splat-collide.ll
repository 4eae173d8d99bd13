; llvm: 19
; file: Transforms/Vectorize/VectorCombine.cpp
; function: VectorCombine::foldShuffleToIdentity
; RUN: opt -passes=vector-combine -S < %s | FileCheck %s

define <4 x i32> @reversed_sum(<4 x i32> %a, <4 x i32> %b) {
  %ra = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %rb = shufflevector <4 x i32> %b, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %sum = add <4 x i32> %ra, %rb
  %r = shufflevector <4 x i32> %sum, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i32> %r
}

define <4 x i32> @reversed_sum_with_a_splat(<4 x i32> %a, <4 x i32> %b) {
  %ra = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %first = shufflevector <4 x i32> %b, <4 x i32> poison, <4 x i32> zeroinitializer
  %sum = add <4 x i32> %ra, %first
  %r = shufflevector <4 x i32> %sum, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i32> %r
}
