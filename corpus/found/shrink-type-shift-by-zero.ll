; upstream: llvm/llvm-project#225272
; shape: vector-combine | signal | extend shift | vector | size 2
; cause: VectorCombine::shrinkType | signal
; kind: crash
; target: opt
; flags: -passes=vector-combine -mtriple=x86_64-unknown-linux-gnu -mattr=+avx2
; bad: 21 22
; good: 11 12 13 14 15 16 17 18 19 20
define <2 x i8> @f(<2 x i1> %a0) {
  %v0 = zext <2 x i1> %a0 to <2 x i8>
  %v1 = lshr <2 x i8> %v0, zeroinitializer
  ret <2 x i8> %v1
}
