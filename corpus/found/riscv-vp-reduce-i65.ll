; upstream: none known
; shape: Do not know how to expand the result of this operator! | vp.reduce.add | odd lanes | size 1
; kind: crash
; target: riscv64
; flags: -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -target-abi=lp64d -O2
; bad: 16 17 18 19 20 21 22
; good:
define i65 @f(i65 %a0, <2 x i65> %a1, <2 x i1> %a2, i32 %a3) {
  %v0 = call i65 @llvm.vp.reduce.add.v2i65(i65 %a0, <2 x i65> %a1, <2 x i1> %a2, i32 %a3)
  ret i65 %v0
}

declare i65 @llvm.vp.reduce.add.v2i65(i65, <2 x i65>, <2 x i1>, i32)
