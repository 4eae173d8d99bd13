; upstream: llvm/llvm-project#88959
; shape: trap | add extractelement | flag | nuw | vector | size 2
; cause: llvm::TargetLowering::SimplifyDemandedBits | trap | add extractelement | flag | nuw | vector
; kind: miscompile
; target: wasm32
; flags: -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2
; bad: 19 20 21 22
; good: 11 12 13 14 15 16 17 18
; input: i32 14, <2 x i1> <i1 false, i1 false>
; expect: i1 poison
; got: trap (memory_out_of_bounds) when the compiled code runs
define i1 @f(i32 %a0, <2 x i1> %a1) {
  %v0 = sub nuw i32 1, %a0
  %v1 = extractelement <2 x i1> %a1, i32 %v0
  ret i1 %v1
}
