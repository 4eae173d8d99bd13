; upstream: none known
; shape: Do not know how to scalarize this operator's operand! | vp.reduce.umin | odd lanes | size 1
; kind: crash
; target: riscv64
; flags: -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -target-abi=lp64d -O2
; bad: 16 17 18 19 20 21 22
; good:
define i2 @f(<1 x i1> %a0, <1 x i2> %a1, i32 %a2, i2 %a3) {
  %v0 = call i2 @llvm.vp.reduce.umin.v1i2(i2 %a3, <1 x i2> %a1, <1 x i1> %a0, i32 %a2)
  ret i2 %v0
}

declare i2 @llvm.vp.reduce.umin.v1i2(i2, <1 x i2>, <1 x i1>, i32)
