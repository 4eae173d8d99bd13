; upstream: none known
; shape: vector-combine | wrong value | add extractelement extreme shufflevector | vector | size 5
; kind: miscompile
; target: opt
; flags: -passes=vector-combine
; bad: 22
; good: 12 13 14 15 16 17 18 19 20 21
; input: <4 x i1> <i1 true, i1 false, i1 false, i1 true>
; expect: i1 false
; got: i1 true
define i1 @f(<4 x i1> %a0) {
  %v0 = shufflevector <4 x i1> %a0, <4 x i1> poison, <4 x i32> <i32 2, i32 3, i32 poison, i32 poison>
  %v1 = call <4 x i1> @llvm.smin.v4i1(<4 x i1> %v0, <4 x i1> %a0)
  %v2 = shufflevector <4 x i1> %v1, <4 x i1> poison, <4 x i32> <i32 1, i32 poison, i32 poison, i32 poison>
  %v3 = add <4 x i1> %v2, %v1
  %v4 = extractelement <4 x i1> %v3, i8 0
  ret i1 %v4
}

declare <4 x i1> @llvm.smin.v4i1(<4 x i1>, <4 x i1>)
