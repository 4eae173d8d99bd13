; upstream: llvm/llvm-project#193277
; shape: wrong value | masked.compressstore | irregular vector | size 1
; kind: miscompile
; target: riscv64
; flags: -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -target-abi=lp64d -O2
; bad: 21 22
; good: 13 14 15 16 17 18 19 20
; input: ptr to <24 x i8> <i8 0, i8 0, i8 0, i8 0, i8 1, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0>, <5 x i8> <i8 0, i8 0, i8 0, i8 0, i8 0>, <5 x i1> <i1 false, i1 false, i1 false, i1 false, i1 true>
; expect: ptr to <24 x i8> <i8 0, i8 0, i8 0, i8 0, i8 1, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0>
; got: ptr to <24 x i8> <i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0>
define void @f(ptr %a0, <5 x i8> %a1, <5 x i1> %a2) {
  call void @llvm.masked.compressstore.v5i8(<5 x i8> %a1, ptr %a0, <5 x i1> %a2)
  ret void
}

declare void @llvm.masked.compressstore.v5i8(<5 x i8>, ptr, <5 x i1>)
