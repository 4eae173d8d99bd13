; upstream: none known
; shape: instcombine | wrong value | bitcast fpext icmp select | signalling NaN | size 4
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 18 19 20 21 22
; good:
; input: float 0x7FF2000000000000, double 0x0000000000000009
; expect: double 0x7FF8000000000000
; got: double undef
define double @f(float %a0, double %a1) {
  %v0 = fpext float %a0 to double
  %v1 = bitcast double %v0 to i64
  %v2 = icmp slt i64 %v1, 0
  %v3 = select i1 %v2, double %a1, double %v0
  ret double %v3
}
