; upstream: none known
; kind: crash
; target: s390x
; flags: -mtriple=s390x-linux-gnu -mcpu=z13 -O2
; bad: 21 22
; good: 19 20
define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1) {
  %v0 = call <2 x i8> @llvm.vector.partial.reduce.add.v2i8.v2i8(<2 x i8> %a1, <2 x i8> %a0)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.vector.partial.reduce.add.v2i8.v2i8(<2 x i8>, <2 x i8>)
