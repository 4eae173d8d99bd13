; upstream: none known
; shape: invalid module: type mismatch: expected iN, found iN | global load | flag | inbounds | size 3
; kind: crash
; target: wasm32
; flags: -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O0
; bad: 13 14 15 16 17 18 19 20 21 22
; good:
define i8 @f(i64 %a0) {
  %v1 = getelementptr inbounds i8, ptr @table.8.4.4, i64 %a0
  %v2 = load i8, ptr %v1, align 1
  ret i8 %v2
}

@table.8.4.4 = internal constant [2 x i8] [i8 4, i8 4], align 1
