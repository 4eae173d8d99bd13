; upstream: none known
; shape: loop-vectorize | new UB | early exit, store | flag | nsw | size 9
; kind: miscompile
; target: opt
; flags: -passes=loop-vectorize -enable-interleaved-mem-accesses -force-vector-width=2
; bad: 12 13 14 15 16 17 18 19 20 21 22
; good: 10 11
; input: i8 5, ptr to <4 x double> <double 2.0, double 32.0, double 24.0, double 16.0> at 0x10000000008, ptr to double -4.0 at 0x20000000008
; expect: void
; got: UB
define void @f(i8 %a0, ptr %a1, ptr %a2) {
entry:
  br label %b1
b1:
  %v0 = phi i8 [ 0, %entry ], [ %v4, %b3 ]
  %v1 = icmp ult i8 %v0, %a0
  br i1 %v1, label %b3, label %b2
b2:
  ret void
b3:
  %v2 = getelementptr double, ptr %a1, i8 %v0
  %v3 = load double, ptr %v2, align 8
  store double %v3, ptr %a2, align 8
  %v4 = add nsw i8 %v0, 3
  br label %b1
}
