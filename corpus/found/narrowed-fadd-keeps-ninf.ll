; upstream: llvm/llvm-project#202489
; shape: instcombine | new poison | fadd fpext fptrunc | flag | ninf | size 3
; cause: llvm::InstCombinerImpl::visitFPTrunc+1167 | flag
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: float 0x47EFFFFFE0000000
; expect: float 0x7FF0000000000000
; got: float poison
define float @f(float %a0) {
  %v0 = fpext float %a0 to double
  %v1 = fadd ninf double 0x47EFFFFFE0000000, %v0
  %v2 = fptrunc double %v1 to float
  ret float %v2
}
