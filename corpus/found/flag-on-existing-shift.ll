; upstream: none known
; shape: vector-combine | new poison | extractelement shift | flag | nuw | vector | size 4
; kind: miscompile
; target: opt
; flags: -passes=vector-combine
; bad: 21 22
; good: 11 12 13 14 15 16 17 18 19 20
; input: <2 x i8> <i8 0, i8 -100>
; expect: i8 0
; got: i8 poison
define i8 @f(<2 x i8> %a0) {
  %v0 = shl <2 x i8> %a0, splat (i8 7)
  %v1 = extractelement <2 x i8> %v0, i8 1
  %v2 = extractelement <2 x i8> %v0, i8 1
  %v3 = shl nuw i8 %v1, %v2
  ret i8 %v3
}
