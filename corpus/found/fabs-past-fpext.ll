; upstream: none known
; shape: instcombine | a NaN's bits | fabs fpext | signalling NaN | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 18 19 20 21 22
; good:
; input: float 0x7FF0000020000000
; expect: double 0x7FF8000000000000
; got: double 0xFFF8000000000000
define double @f(float %a0) {
  %v0 = fpext float %a0 to double
  %v1 = call double @llvm.fabs.f64(double %v0)
  ret double %v1
}

declare double @llvm.fabs.f64(double)
