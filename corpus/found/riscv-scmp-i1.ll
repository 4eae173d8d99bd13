; upstream: none known
; shape: Cannot select RISCVISD::SETCC_VL | order | odd lanes | size 1
; kind: crash
; target: riscv64
; flags: -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -target-abi=lp64d -O2
; bad: 20 21 22
; good: 19
define <2 x i8> @f(<2 x i1> %a0, <2 x i1> %a1) {
  %v0 = call <2 x i8> @llvm.scmp.v2i8.v2i1(<2 x i1> %a0, <2 x i1> %a1)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.scmp.v2i8.v2i1(<2 x i1>, <2 x i1>)
