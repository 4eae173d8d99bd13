; upstream: none known
; shape: instcombine | new UB | shufflevector smul.fix | vector | size 3
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 21 22
; good: 10 11 12 13 14 15 16 17 18 19 20
; input: <2 x i8> <i8 3, i8 3>, <2 x i8> <i8 3, i8 -128>
; expect: <2 x i8> <i8 9, i8 9>
; got: UB
define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1) {
  %v0 = shufflevector <2 x i8> %a1, <2 x i8> poison, <2 x i32> zeroinitializer
  %v1 = shufflevector <2 x i8> %a0, <2 x i8> poison, <2 x i32> zeroinitializer
  %v2 = call <2 x i8> @llvm.smul.fix.v2i8(<2 x i8> %v0, <2 x i8> %v1, i32 0)
  ret <2 x i8> %v2
}

declare <2 x i8> @llvm.smul.fix.v2i8(<2 x i8>, <2 x i8>, i32)
