; llvm: 22
; file: Target/X86/X86ISelLowering.cpp
; function: combinePMULH
; RUN: llc -mtriple=x86_64-linux-gnu < %s | FileCheck %s

define <8 x i16> @high_halves(<8 x i16> %a, <8 x i16> %b) {
  %wa = zext <8 x i16> %a to <8 x i32>
  %wb = zext <8 x i16> %b to <8 x i32>
  %product = mul <8 x i32> %wa, %wb
  %high = lshr <8 x i32> %product, splat (i32 18)
  %r = trunc <8 x i32> %high to <8 x i16>
  ret <8 x i16> %r
}

define <8 x i16> @signed_high_halves(<8 x i16> %a, <8 x i16> %b) {
  %wa = sext <8 x i16> %a to <8 x i32>
  %wb = sext <8 x i16> %b to <8 x i32>
  %product = mul <8 x i32> %wa, %wb
  %high = lshr <8 x i32> %product, splat (i32 16)
  %r = trunc <8 x i32> %high to <8 x i16>
  ret <8 x i16> %r
}
