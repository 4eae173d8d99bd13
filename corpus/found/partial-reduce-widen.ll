; upstream: none known
; shape: Do not know how to widen the result of this operator! | vector.partial.reduce.add | irregular vector | size 1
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
