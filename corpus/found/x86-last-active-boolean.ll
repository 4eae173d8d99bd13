; upstream: none known
; shape: wrong value | vector.extract.last.active | vector of bits | size 1
; kind: miscompile
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2
; bad: 22
; good:
; input: <2 x i1> <i1 true, i1 false>, <2 x i1> <i1 false, i1 true>, i1 false
; expect: i1 false
; got: i1 true
define i1 @f(<2 x i1> %a0, <2 x i1> %a1, i1 %a2) {
  %v0 = call i1 @llvm.experimental.vector.extract.last.active.v2i1(<2 x i1> %a1, <2 x i1> %a0, i1 %a2)
  ret i1 %v0
}

declare i1 @llvm.experimental.vector.extract.last.active.v2i1(<2 x i1>, <2 x i1>, i1)
