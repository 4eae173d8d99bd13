; upstream: none known
; shape: loop-vectorize | wrong value | symbolic step | size 7
; kind: miscompile
; target: opt
; flags: -passes=loop-vectorize -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp -force-vector-interleave=4 -prefer-predicate-over-epilogue=predicate-else-scalar-epilogue
; bad: 12 13 14 15 16 17 18 19 20 21 22
; good:
; input: i64 4, i64 51, i64 -19654, i64 1
; expect: i64 -58911
; got: i64 -78565
define i64 @f(i64 %a0, i64 %a1, i64 %a2, i64 %a3) {
entry:
  br label %b1
b1:
  %v0 = phi i64 [ %a3, %entry ], [ %v3, %b1 ]
  %v1 = phi i64 [ %a1, %entry ], [ %v2, %b1 ]
  %v2 = add i64 %v1, %a2
  %v3 = add i64 %v0, 1
  %v4 = icmp eq i64 %v3, %a0
  br i1 %v4, label %b2, label %b1
b2:
  ret i64 %v2
}
