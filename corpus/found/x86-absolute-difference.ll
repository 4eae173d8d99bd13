; upstream: none known
; shape: wrong value | add icmp order select | vector | size 5
; kind: miscompile
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2
; bad: 20 21 22
; good: 19
; input: <2 x i32> <i32 0, i32 -1>
; expect: <2 x i32> <i32 0, i32 1>
; got: <2 x i32> <i32 0, i32 -1>
define <2 x i32> @f(<2 x i32> %a0) {
  %v0 = call <2 x i32> @llvm.scmp.v2i32.v2i32(<2 x i32> %a0, <2 x i32> %a0)
  %v1 = icmp ult <2 x i32> %a0, %v0
  %v2 = sub <2 x i32> %a0, %v0
  %v3 = sub <2 x i32> %v0, %a0
  %v4 = select <2 x i1> %v1, <2 x i32> %v2, <2 x i32> %v3
  ret <2 x i32> %v4
}

declare <2 x i32> @llvm.scmp.v2i32.v2i32(<2 x i32>, <2 x i32>)
