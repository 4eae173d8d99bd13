; upstream: none known
; shape: early-cse | new poison | funnel | attribute | size 3
; kind: miscompile
; target: opt
; flags: -passes=early-cse
; bad: 16 17 18 19 20 21 22
; good: 10 11 12 13 14 15
; input: i8 -4
; expect: i8 -49
; got: i8 poison
define i8 @f(i8 %a0) {
  %v0 = call i8 @llvm.fshr.i8(i8 %a0, i8 %a0, i8 %a0), !range !{i8 1, i8 9}
  call void @use.i8(i8 %v0)
  %v1 = call i8 @llvm.fshr.i8(i8 %a0, i8 %a0, i8 %a0)
  ret i8 %v1
}

declare i8 @llvm.fshr.i8(i8, i8, i8)
declare void @use.i8(i8)
