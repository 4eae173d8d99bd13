; upstream: llvm/llvm-project#185594
; shape: a zero's sign | fcmp select | flag | nnan | size 2
; cause: combineSelect | a zero's sign | fcmp select | flag | nnan
; kind: miscompile
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: float -0.0
; expect: float -0.0
; got: float 0.0
define float @f(float %a0) {
  %v0 = fcmp nnan uge float %a0, 0.0
  %v1 = select i1 %v0, float %a0, float 0.0
  ret float %v1
}
