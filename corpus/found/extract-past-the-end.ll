; upstream: llvm/llvm-project#194355
; shape: vector-combine | signal | add extractelement | vector | size 3
; cause: VectorCombine::foldExtractExtract | signal
; kind: crash
; target: opt
; flags: -passes=vector-combine
; bad: 14 15 16 17 18 19 20 21 22
; good: 11 12 13
define i1 @f(<2 x i1> %a0, <2 x i1> %a1) {
  %v0 = extractelement <2 x i1> %a0, i16 -1
  %v1 = extractelement <2 x i1> %a1, i16 0
  %v2 = add i1 %v0, %v1
  ret i1 %v2
}
