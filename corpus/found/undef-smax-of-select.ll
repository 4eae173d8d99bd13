; upstream: none known
; shape: instcombine | wrong value | extreme select | undef | vector | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 19 20 21 22
; good: 12 13 14 15 16 17 18
; input: <2 x i1> <i1 false, i1 false>
; expect: <2 x i8> <i8 undef, i8 0>
; got: <2 x i8> <i8 undef, i8 0>
define <2 x i8> @f(<2 x i1> %a0) {
  %v0 = select <2 x i1> %a0, <2 x i8> splat (i8 1), <2 x i8> <i8 undef, i8 0>
  %v1 = call <2 x i8> @llvm.smax.v2i8(<2 x i8> %v0, <2 x i8> zeroinitializer)
  ret <2 x i8> %v1
}

declare <2 x i8> @llvm.smax.v2i8(<2 x i8>, <2 x i8>)
