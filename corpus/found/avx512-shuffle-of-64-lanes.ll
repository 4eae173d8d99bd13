; upstream: none known
; shape: does not finish | add shufflevector | size 2
; kind: hang
; target: x86-64
; flags: -mtriple=x86_64-linux-gnu -O2 -mcpu=skylake-avx512
; bad: 20 21 22
; good: 10 11 12 13 14 15 16 17 18 19
define <64 x i8> @f(<64 x i8> %a0) {
  %v0 = shufflevector <64 x i8> %a0, <64 x i8> poison, <64 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31, i32 32, i32 33, i32 34, i32 35, i32 36, i32 37, i32 38, i32 39, i32 52, i32 52, i32 53, i32 53, i32 54, i32 54, i32 55, i32 55, i32 48, i32 49, i32 50, i32 51, i32 52, i32 53, i32 54, i32 55, i32 56, i32 57, i32 58, i32 59, i32 60, i32 61, i32 62, i32 63>
  %v1 = add <64 x i8> %v0, %v0
  ret <64 x i8> %v1
}
