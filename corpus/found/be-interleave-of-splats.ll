; upstream: none known
; shape: vector-combine | wrong value | vector.interleave2 | vector | size 1
; kind: miscompile
; target: opt
; flags: -passes=vector-combine -mtriple=aarch64_be-unknown-linux-gnu
; bad: 21 22
; good: 18 19 20
; expect: <2 x i1> <i1 false, i1 true>
; got: <2 x i1> <i1 true, i1 false>
define <2 x i1> @f() {
  %v0 = call <2 x i1> @llvm.vector.interleave2.v2i1(<1 x i1> zeroinitializer, <1 x i1> splat (i1 true))
  ret <2 x i1> %v0
}

declare <2 x i1> @llvm.vector.interleave2.v2i1(<1 x i1>, <1 x i1>)
