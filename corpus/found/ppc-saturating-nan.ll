; upstream: none known
; shape: wrong value | fptoui.sat | signalling NaN | odd lanes | size 1
; kind: miscompile
; target: ppc64le
; flags: -mtriple=powerpc64le-linux-gnu -O2
; bad: 22
; good: 18 19 20 21
; input: float 0xFFF4000000000000
; expect: i1 false
; got: i1 true
define i1 @f(float %a0) {
  %v0 = call i1 @llvm.fptoui.sat.i1.f32(float %a0)
  ret i1 %v0
}

declare i1 @llvm.fptoui.sat.i1.f32(float)
