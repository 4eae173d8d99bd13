; upstream: none known
; shape: Do not know how to soft promote this operator's result! | vp.reduce.fadd | vector of half | size 1
; kind: crash
; target: riscv64
; flags: -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -target-abi=lp64d -O2
; bad: 16 17 18 19 20 21 22
; good:
define half @f(<2 x half> %a0, half %a1, <2 x i1> %a2, i32 %a3) {
  %v0 = call half @llvm.vp.reduce.fadd.v2f16(half %a1, <2 x half> %a0, <2 x i1> %a2, i32 %a3)
  ret half %v0
}

declare half @llvm.vp.reduce.fadd.v2f16(half, <2 x half>, <2 x i1>, i32)
