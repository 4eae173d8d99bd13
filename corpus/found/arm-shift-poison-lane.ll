; upstream: none known
; shape: wrong value | shift | odd lanes | size 1
; kind: miscompile
; target: arm
; flags: -mtriple=armv7a-linux-gnueabihf -mattr=+neon,+hwdiv-arm -O2
; bad: 22
; good: 15 20 21
; input: <8 x i31> <i31 1, i31 -1, i31 1, i31 0, i31 1, i31 -1, i31 0, i31 -1>, <8 x i31> <i31 1, i31 -1, i31 1, i31 0, i31 1, i31 -1, i31 0, i31 -1>
; expect: <8 x i31> <i31 0, i31 poison, i31 0, i31 0, i31 0, i31 poison, i31 0, i31 poison>
; got: <8 x i31> <i31 0, i31 -2, i31 1, i31 0, i31 0, i31 -2, i31 1, i31 -2>
define <8 x i31> @f(<8 x i31> %a0, <8 x i31> %a1) {
  %v0 = lshr <8 x i31> %a1, %a0
  ret <8 x i31> %v0
}
