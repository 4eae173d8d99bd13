define <2 x i8> @src(<2 x i8> %a) {
  %r = add <2 x i8> %a, %a
  ret <2 x i8> %r
}

define <2 x i8> @tgt(<2 x i8> %a) {
  %r = shl nsw <2 x i8> %a, <i8 1, i8 1>
  ret <2 x i8> %r
}
