; upstream: llvm/llvm-project#209159
; shape: loop-vectorize | wrong value | reduction by maxnum, float extreme | flag | inbounds nsw nuw | size 9
; reduced-shape: loop-vectorize | wrong value | reduction by minnum, float extreme | size 9
; kind: miscompile
; target: opt
; needs: loops float
; flags: -passes=loop-vectorize -force-vector-width=4 -force-vector-interleave=1
; bad: 22
; good: 10 11 12 13 14 15 16 17 18 19 20
; input: ptr to [6 x float] [float 1.0, float 1.0, float 1.0, float 1.0, float 1.0, float 2.0]
; expect: float 2.0
; got: float 1.0
; LLVM 21 has another fault here. It branches on whether the lanes past the end, which are poison, are NaN.
define float @f(float* %p) optsize {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %best = phi float [ 0.0, %entry ], [ %max, %loop ]
  %q = getelementptr inbounds float, float* %p, i64 %i
  %x = load float, float* %q, align 4
  %max = call float @llvm.maxnum.f32(float %best, float %x)
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 6
  br i1 %done, label %exit, label %loop
exit:
  ret float %max
}
declare float @llvm.maxnum.f32(float, float)
