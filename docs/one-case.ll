define i16 @f(i16 %a0) {
  %v0 = sub nsw i16 0, %a0
  %v1 = and i16 %a0, %v0
  %v2 = call i16 @llvm.ctlz.i16(i16 %v1, i1 true)
  %v3 = sub i16 15, %v2
  %v4 = icmp samesign ne i16 %a0, 0
  %v5 = select i1 %v4, i16 %v3, i16 16
  ret i16 %v5
}

declare i16 @llvm.ctlz.i16(i16, i1)
