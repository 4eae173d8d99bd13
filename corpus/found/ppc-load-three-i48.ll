; upstream: none known
; shape: trap | load select | odd lanes | size 2
; kind: miscompile
; target: ppc64le
; flags: -mtriple=powerpc64le-linux-gnu -O2
; bad: 14 15 16 17 18 19 20 21 22
; good: 10 11 12 13
; input: <3 x i48> <i48 0, i48 0, i48 0>, ptr to <22 x i8> zeroinitializer offset 4, <3 x i1> <i1 false, i1 false, i1 false>
; expect: <3 x i48> <i48 0, i48 0, i48 0>
; got: SIGSEGV when the compiled code runs
define <3 x i48> @f(<3 x i48> %a0, ptr %a1, <3 x i1> %a2) {
  %v0 = load <3 x i48>, ptr %a1, align 1
  %v1 = select <3 x i1> %a2, <3 x i48> %a0, <3 x i48> %v0
  ret <3 x i48> %v1
}
