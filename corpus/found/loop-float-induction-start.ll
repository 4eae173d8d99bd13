; upstream: none known
; shape: loop-vectorize | wrong value | early exit, induction by fadd, symbolic step, fadd, store | flag | reassoc | size 10
; kind: miscompile
; target: opt
; flags: -passes=loop-vectorize -mtriple=aarch64-unknown-linux-gnu
; bad: 18 19 20 21 22
; good:
; input: float 0xFFFC0000A0000000, i8 8, ptr to <8 x float> <float 0x7FF0000000000000, float 0x7FF0000000000000, float 7.0, float -0.0, float 0.0, float 0x7FF0000000000000, float 0xB810000000000000, float 0xB6A0000000000000> at 0x1000000000c, float -2.0, i8 0
; expect: ptr to <8 x float> <float 0xFFFC0000A0000000, float undef, float undef, float undef, float undef, float undef, float undef, float undef>
; got: ptr to <8 x float> <float undef, float undef, float undef, float undef, float undef, float undef, float undef, float undef>
define void @f(float %a0, i8 %a1, ptr %a2, float %a3, i8 %a4) {
entry:
  br label %b1
b1:
  %v0 = phi i8 [ %a4, %entry ], [ %v5, %b3 ]
  %v1 = phi float [ %a0, %entry ], [ %v4, %b3 ]
  %v2 = icmp ne i8 %v0, %a1
  br i1 %v2, label %b3, label %b2
b2:
  ret void
b3:
  %v3 = getelementptr float, ptr %a2, i8 %v0
  store float %v1, ptr %v3, align 4
  %v4 = fadd reassoc float %v1, %a3
  %v5 = add i8 %v0, 1
  br label %b1
}
