; upstream: llvm/llvm-project#181195
; shape: instcombine | wrong value | bitcast | vector | size 1
; cause: FoldBitCast | instcombine | wrong value | bitcast | vector
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; expect: <2 x i12> <i12 257, i12 16>
; got: <2 x i12> <i12 1, i12 1>
define <2 x i12> @f() {
  %v0 = bitcast <3 x i8> splat (i8 1) to <2 x i12>
  ret <2 x i12> %v0
}
