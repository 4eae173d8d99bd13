; upstream: none known
; shape: Do not know how to soft promote this operator's result! | vp.reduce.fminimum | vector of half | size 1
; kind: crash
; target: riscv64
; flags: -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -target-abi=lp64d -O2
; bad: 19 20 21 22
; good:
define half @f(half %a0, <2 x i1> %a1, i32 %a2, <2 x half> %a3) {
  %v0 = call half @llvm.vp.reduce.fminimum.v2f16(half %a0, <2 x half> %a3, <2 x i1> %a1, i32 %a2)
  ret half %v0
}

declare half @llvm.vp.reduce.fminimum.v2f16(half, <2 x half>, <2 x i1>, i32)
