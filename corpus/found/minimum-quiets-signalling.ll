; upstream: none known
; shape: instcombine | wrong value | float extreme is.fpclass | attribute, signalling NaN | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 18 19 20 21 22
; good:
; input: float 0x7FF0000080000000
; expect: i1 true
; got: i1 undef
define i1 @f(float nofpclass(inf pnorm psub pzero qnan) %a0) {
  %v0 = call float @llvm.minimum.f32(float %a0, float 0.0)
  %v1 = call i1 @llvm.is.fpclass.f32(float %v0, i32 879)
  ret i1 %v1
}

declare float @llvm.minimum.f32(float, float)
declare i1 @llvm.is.fpclass.f32(float, i32)
