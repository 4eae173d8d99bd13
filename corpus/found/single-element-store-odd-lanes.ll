; upstream: none known
; kind: miscompile
; target: opt
; flags: -passes=vector-combine
; bad: 13 14 15 16 17 18 19 20 21 22
; good: 11 12
; input: ptr to <12 x i8> zeroinitializer, i24 0
; expect: void
; got: UB
define void @f(ptr %a0, i24 %a1) {
  %v0 = load <4 x i24>, ptr %a0, align 1
  %v1 = insertelement <4 x i24> %v0, i24 %a1, i8 3
  store <4 x i24> %v1, ptr %a0, align 1
  ret void
}
