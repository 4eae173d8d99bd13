; upstream: none known
; shape: slp-vectorizer | does not finish | add extend phi store | size 9
; kind: hang
; target: opt
; flags: -passes=slp-vectorizer -mtriple=riscv64-unknown-linux-gnu -mattr=+v -slp-threshold=-2
; bad: 22
; good: 17 18 19 20 21
define void @f(ptr %a0, i1 %a1, i1 %a2) {
entry:
  br label %b1
b1:
  %v0 = phi i1 [ %a2, %entry ]
  %v1 = phi i1 [ %a1, %entry ]
  %v2 = sext i1 %v0 to i16
  %v3 = add i16 0, %v2
  %v4 = sext i1 %v1 to i16
  store i16 %v3, ptr %a0, align 1
  %v5 = getelementptr i16, ptr %a0, i16 1
  store i16 %v4, ptr %v5, align 1
  ret void
}
