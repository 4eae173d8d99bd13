; llvm: 15
; file: CodeGen/SelectionDAG/TargetLowering.cpp
; function: foldSetCCWithFunnelShift
; RUN: llc -mtriple=aarch64-linux-gnu < %s | FileCheck %s

define i1 @funnel_is_zero(i32 %x, i32 %y) {
  %both = or i32 %x, %y
  %funnel = call i32 @llvm.fshl.i32(i32 %both, i32 %x, i32 5)
  %r = icmp eq i32 %funnel, 0
  ret i1 %r
}

declare i32 @llvm.fshl.i32(i32, i32, i32)
