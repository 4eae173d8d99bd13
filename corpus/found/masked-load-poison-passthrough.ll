; upstream: none known
; shape: instcombine | new poison | masked.load select | poison | vector | size 2
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 13 14 15 16 17 18 19 20 21 22
; good: 10 11 12
; input: <2 x i1> <i1 false, i1 false>, ptr to [0 x i8] zeroinitializer at 0x10000000001, callees give 2
; expect: <2 x i8> <i8 0, i8 0>
; got: <2 x i8> <i8 poison, i8 0>
define <2 x i8> @f(<2 x i1> %a0, ptr %a1) {
  %v0 = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %a1, i32 1, <2 x i1> %a0, <2 x i8> <i8 poison, i8 0>)
  %v1 = select <2 x i1> %a0, <2 x i8> %v0, <2 x i8> zeroinitializer
  ret <2 x i8> %v1
}

declare <2 x i8> @llvm.masked.load.v2i8.p0(ptr, i32, <2 x i1>, <2 x i8>)
