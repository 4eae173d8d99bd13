; upstream: none known
; shape: instcombine | new poison | bulk | size 1
; kind: miscompile
; target: opt
; flags: -passes=instcombine
; bad: 10 11 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: ptr to <4 x i8> <i8 4, i8 -4, i8 3, i8 poison> at 0x10000000003, ptr to <4 x i8> <i8 poison, i8 3, i8 5, i8 -4> at 0x20000000001
; expect: ptr to <4 x i8> <i8 poison, i8 3, i8 3, i8 poison> in the object of argument 0
; got: ptr to <4 x i8> <i8 poison, i8 poison, i8 3, i8 poison> in the object of argument 0
define void @f(ptr %a0, ptr %a1) {
  call void @llvm.memcpy.p0.p0.i8(ptr %a0, ptr %a1, i8 2, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i8(ptr, ptr, i8, i1)
