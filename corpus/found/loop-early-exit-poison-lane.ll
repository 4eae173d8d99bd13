; upstream: llvm/llvm-project#223643
; shape: loop-vectorize | new poison | exit on data | attribute | size 10
; reduced-shape: loop-vectorize | new poison | exit on data | attribute | size 9
; kind: miscompile
; target: opt
; flags: -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu
; bad: 22
; good: 17 18 19 20 21
; input: ptr to <24 x double> <double 17.0, double poison, double 23.0, double 10.0, double 25.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0> at 0x10000000018, double -4.0
; expect: i8 0
; got: i8 poison
define i8 @f(ptr align 8 dereferenceable(192) %a0, double %a1) {
entry:
  br label %b1
b1:
  %v0 = phi i8 [ 0, %entry ], [ %v4, %b2 ]
  %v1 = getelementptr double, ptr %a0, i8 %v0
  %v2 = load double, ptr %v1, align 8
  %v3 = fcmp une double %v2, %a1
  br i1 %v3, label %b4, label %b2
b2:
  %v4 = add i8 %v0, 1
  %v5 = icmp eq i8 %v4, 24
  br i1 %v5, label %b3, label %b1
b3:
  br label %b4
b4:
  ret i8 %v0
}
