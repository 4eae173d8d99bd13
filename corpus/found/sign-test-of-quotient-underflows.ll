; upstream: none known
; shape: instcombine | wrong value | fcmp fdiv | flag | ninf | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: double 0xC3E0000000000000
; expect: i1 false
; got: i1 true
define i1 @f(double %a0) {
  %v0 = fdiv ninf double 0x000FFFFFFFFFFFFF, %a0
  %v1 = fcmp ninf olt double %v0, 0.0
  ret i1 %v1
}
