; upstream: none known
; shape: Do not know how to split this operator's operand! | vector.extract.last.active | <32 x i8> | size 1
; kind: crash
; target: aarch64
; flags: -mtriple=aarch64-linux-gnu -O2
; bad: 20 21 22
; good:
define i8 @f(<32 x i8> %a0, i8 %a1) {
  %v0 = call i8 @llvm.experimental.vector.extract.last.active.v32i8(<32 x i8> %a0, <32 x i1> zeroinitializer, i8 %a1)
  ret i8 %v0
}

declare i8 @llvm.experimental.vector.extract.last.active.v32i8(<32 x i8>, <32 x i1>, i8)
