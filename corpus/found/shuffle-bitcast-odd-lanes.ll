; upstream: none known
; shape: vector-combine | invalid IR | bitcast shufflevector | vector | size 2
; kind: crash
; target: opt
; flags: -passes=vector-combine
; bad: 11 12 13 14 15 16 17 18 19 20 21 22
; good:
define <2 x i12> @f(<3 x i8> %a0) {
  %v0 = shufflevector <3 x i8> %a0, <3 x i8> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %v1 = bitcast <3 x i8> %v0 to <2 x i12>
  ret <2 x i12> %v1
}
