; upstream: llvm/llvm-project#199783
; shape: vector-combine | new poison | bitcast logic | flag | disjoint | vector | size 2
; cause: VectorCombine::run+3891+4023+4031+4119+4214+12045 | flag
; kind: miscompile
; target: opt
; flags: -passes=vector-combine
; bad: 22
; good: 18 19 20 21
; input: i8 1
; expect: <8 x i1> <i1 poison, i1 false, i1 false, i1 false, i1 true, i1 false, i1 false, i1 false>
; got: <8 x i1> <i1 poison, i1 poison, i1 poison, i1 poison, i1 poison, i1 poison, i1 poison, i1 poison>
define <8 x i1> @f(i8 %a0) {
  %v0 = bitcast i8 %a0 to <8 x i1>
  %v1 = or disjoint <8 x i1> <i1 true, i1 false, i1 false, i1 false, i1 true, i1 false, i1 false, i1 false>, %v0
  ret <8 x i1> %v1
}
