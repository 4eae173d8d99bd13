; upstream: none known
; shape: loop-vectorize | new UB | add icmp phi | size 6
; kind: miscompile
; target: opt
; flags: -passes=loop-vectorize -force-vector-interleave=3
; bad: 22
; good: 18 19 20 21
; input: i8 poison, i8 0, i1 false
; expect: void
; got: UB
define void @f(i8 %a0, i8 %a1, i1 %a2) {
entry:
  br label %b1
b1:
  %v0 = phi i8 [ %a1, %entry ], [ %v1, %b2 ]
  br i1 %a2, label %b2, label %b3
b2:
  %v1 = add i8 %v0, 1
  %v2 = icmp eq i8 %v1, %a0
  br i1 %v2, label %b3, label %b1
b3:
  ret void
}
