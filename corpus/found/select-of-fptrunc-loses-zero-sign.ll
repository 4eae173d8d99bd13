; upstream: llvm/llvm-project#157254
; shape: instcombine | a zero's sign | fcmp fptrunc select | size 3
; cause: llvm::InstCombinerImpl::visitSelectInst+3826+14745+14791+14838+15005+15009+15342 | a zero's sign
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 18 19 20 21 22
; good:
; input: double -0.0
; expect: float -0.0
; got: float 0.0
define float @f(double %a0) {
  %v0 = fcmp olt double %a0, 0.0
  %v1 = fptrunc double %a0 to float
  %v2 = select i1 %v0, float 0.0, float %v1
  ret float %v2
}
