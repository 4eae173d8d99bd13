; upstream: none known
; shape: vector-combine | signal | extractelement icmp logic | vector | size 5
; kind: crash
; target: opt
; flags: -passes=vector-combine
; bad: 11 12 13 14 15 16 17 18 19 20 21 22
; good:
define i1 @f(<2 x i8> %a0) {
  %v0 = extractelement <2 x i8> %a0, i16 -1
  %v1 = extractelement <2 x i8> %a0, i16 0
  %v2 = icmp ne i8 %v0, 0
  %v3 = icmp ne i8 %v1, 0
  %v4 = and i1 %v2, %v3
  ret i1 %v4
}
