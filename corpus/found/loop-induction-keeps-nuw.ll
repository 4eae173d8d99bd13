; upstream: none known
; shape: loop-vectorize | new poison | induction by sub, symbolic step, logic | flag | nuw | size 8
; kind: miscompile
; target: opt
; flags: -passes=loop-vectorize -force-vector-width=2 -force-vector-interleave=1
; bad: 22
; good: 17 18 19 20 21
; input: i8 -1, i8 4
; expect: i8 -14
; got: i8 poison
define i8 @f(i8 %a0, i8 %a1) {
entry:
  br label %b1
b1:
  %v0 = phi i8 [ 0, %entry ], [ %v4, %b1 ]
  %v1 = phi i8 [ %a0, %entry ], [ %v3, %b1 ]
  %v2 = xor i8 %v1, 1
  %v3 = sub nuw i8 %v1, %a1
  %v4 = add i8 %v0, 1
  %v5 = icmp eq i8 %v4, 4
  br i1 %v5, label %b2, label %b1
b2:
  ret i8 %v2
}
