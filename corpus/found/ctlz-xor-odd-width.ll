; upstream: none known
; shape: instcombine | wrong value | add count logic | flag | zero_poison | size 4
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 16 17 18 19 20 21 22
; good: 10 11 12 13 14 15
; input: i3 2
; expect: i3 3
; got: i3 1
define i3 @f(i3 %a0) {
  %v0 = sub i3 0, %a0
  %v1 = and i3 %a0, %v0
  %v2 = call i3 @llvm.ctlz.i3(i3 %v1, i1 true)
  %v3 = xor i3 %v2, 2
  ret i3 %v3
}

declare i3 @llvm.ctlz.i3(i3, i1)
