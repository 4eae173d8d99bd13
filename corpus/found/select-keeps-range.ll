; upstream: none known
; shape: instcombine | new poison | abs icmp select | attribute | size 3
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 18 19 20 21 22
; good: 12 13 14 15 16 17
; input: i8 24
; expect: i8 24
; got: i8 poison
define i8 @f(i8 %a0) {
  %v0 = call i8 @llvm.abs.i8(i8 %a0, i1 false), !range !{i8 0, i8 9}
  %v1 = icmp eq i8 %a0, 24
  %v2 = select i1 %v1, i8 24, i8 %v0
  ret i8 %v2
}

declare i8 @llvm.abs.i8(i8, i1)
