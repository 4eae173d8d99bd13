; upstream: none known
; kind: miscompile
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O0 -mcpu=skylake-avx512
; bad: 22
; good: 19 20 21
; input: <2 x i1> <i1 false, i1 true>, <2 x i1> <i1 false, i1 false>
; expect: <2 x i32> <i32 0, i32 -1>
; got: <2 x i32> <i32 0, i32 0>
define <2 x i32> @f(<2 x i1> %a0, <2 x i1> %a1) {
  %v0 = call <2 x i32> @llvm.scmp.v2i32.v2i1(<2 x i1> %a0, <2 x i1> %a1)
  ret <2 x i32> %v0
}

declare <2 x i32> @llvm.scmp.v2i32.v2i1(<2 x i1>, <2 x i1>)
