; upstream: none known
; shape: wrong value | vp.fptoui | odd lanes | size 1
; kind: miscompile
; target: s390x
; flags: -mtriple=s390x-linux-gnu -mcpu=z13 -O2
; bad: 21 22
; good: 18 19 20
; input: <2 x float> <float 0.0, float 0xFFFFFFFFE0000000>, <2 x i1> <i1 true, i1 false>, i32 1
; expect: <2 x i65> <i65 0, i65 poison>
; got: <2 x i65> <i65 4611686018427387904, i65 0>
define <2 x i65> @f(<2 x float> %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call <2 x i65> @llvm.vp.fptoui.v2i65.v2f32(<2 x float> %a0, <2 x i1> %a1, i32 %a2)
  ret <2 x i65> %v0
}

declare <2 x i65> @llvm.vp.fptoui.v2i65.v2f32(<2 x float>, <2 x i1>, i32)
