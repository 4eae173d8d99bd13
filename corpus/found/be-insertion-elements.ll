; upstream: none known
; shape: instcombine | signal | bitcast extend logic shift | flag | nuw | vector | size 5
; kind: crash
; target: opt
; flags: -passes=instcombine -mtriple=aarch64_be-unknown-linux-gnu
; bad: 18 19 20 21 22
; good:
define <2 x i8> @f(i16 %a0, i8 %a1) {
  %v0 = zext i8 %a1 to i16
  %v1 = shl i16 %v0, 8
  %v2 = or i16 %v1, %a0
  %v3 = shl nuw i16 %v2, 8
  %v4 = bitcast i16 %v3 to <2 x i8>
  ret <2 x i8> %v4
}
