; upstream: none known
; shape: instcombine | new poison | add count icmp logic select shift | poison | vector | size 6
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 17 18 19 20 21 22
; good: 10 11 12 13 14 15 16
; input: <2 x i8> <i8 0, i8 0>
; expect: <2 x i8> <i8 1, i8 1>
; got: <2 x i8> <i8 poison, i8 1>
define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = xor <2 x i8> %a0, <i8 poison, i8 -1>
  %v1 = call <2 x i8> @llvm.ctlz.v2i8(<2 x i8> %v0, i1 false)
  %v2 = sub <2 x i8> splat (i8 8), %v1
  %v3 = shl <2 x i8> splat (i8 1), %v2
  %v4 = icmp ne <2 x i8> %a0, zeroinitializer
  %v5 = select <2 x i1> %v4, <2 x i8> %v3, <2 x i8> splat (i8 1)
  ret <2 x i8> %v5
}

declare <2 x i8> @llvm.ctlz.v2i8(<2 x i8>, i1)
