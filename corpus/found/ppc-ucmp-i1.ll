; upstream: none known
; shape: Cannot select PPCISD::SUBE | ucmp | odd lanes | size 1
; kind: crash
; target: ppc64le
; flags: -mtriple=powerpc64le-linux-gnu -O2
; bad: 22
; good: 19 20 21
define i8 @f(i1 %a0, i1 %a1) {
  %v0 = call i8 @llvm.ucmp.i8.i1(i1 %a0, i1 %a1)
  ret i8 %v0
}

declare i8 @llvm.ucmp.i8.i1(i1, i1)
