; upstream: llvm/llvm-project#203921
; shape: instcombine | wrong value | aarch64.sve reduce | scalable vector | size 1
; cause: llvm::simplifyBinaryIntrinsic | instcombine | wrong value | aarch64.sve reduce | scalable vector
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 22
; good:
; input: vscale 1, <8 x i16> <i16 3, i16 0, i16 3, i16 2, i16 3, i16 2, i16 1, i16 1>
; expect: i16 3
; got: i16 0
define i16 @f(<vscale x 8 x i16> %a0) {
  %v0 = call i16 @llvm.aarch64.sve.eorv.nxv8i16(<vscale x 8 x i1> splat (i1 true), <vscale x 8 x i16> %a0)
  ret i16 %v0
}

declare i16 @llvm.aarch64.sve.eorv.nxv8i16(<vscale x 8 x i1>, <vscale x 8 x i16>)
