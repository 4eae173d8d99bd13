; upstream: llvm/llvm-project#143120
; shape: instcombine | new poison | fcmp select | flag | ninf nnan | size 4
; cause: llvm::InstCombinerImpl::visitSelectInst+3826+14745+14791+14838+15009 | flag
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: float 0xFFF0000000000000
; expect: float 0xC340000000000000
; got: float poison
define float @f(float %a0) {
  %v0 = fcmp ninf ogt float %a0, 0x380FFFFFC0000000
  %v1 = select i1 %v0, float 0x380FFFFFC0000000, float %a0
  %v2 = fcmp nnan ogt float %a0, 0xC340000000000000
  %v3 = select i1 %v2, float %v1, float 0xC340000000000000
  ret float %v3
}
