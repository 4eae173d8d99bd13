PRAGMA application_id = 1718578276;
PRAGMA user_version = 5;
BEGIN TRANSACTION;
CREATE TABLE accidents (
        run INTEGER NOT NULL REFERENCES runs, seed TEXT NOT NULL, number INTEGER, ir TEXT NOT NULL, error TEXT NOT NULL
    );
CREATE TABLE audits (
        run INTEGER REFERENCES runs, finding INTEGER NOT NULL REFERENCES findings,
        cause INTEGER NOT NULL REFERENCES findings
    );
CREATE TABLE catalogue (
        id INTEGER PRIMARY KEY AUTOINCREMENT, image TEXT NOT NULL, component TEXT NOT NULL, llvm TEXT NOT NULL,
        tool TEXT NOT NULL, target TEXT NOT NULL, flags TEXT NOT NULL, ir TEXT NOT NULL, size INTEGER NOT NULL,
        shape TEXT NOT NULL, blocks BLOB NOT NULL, stage INTEGER NOT NULL
    , straight INTEGER NOT NULL DEFAULT 0, pattern TEXT NOT NULL DEFAULT 'random', origin TEXT NOT NULL DEFAULT '');
CREATE TABLE findings (
        id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, culprit TEXT NOT NULL,
        target TEXT NOT NULL, title TEXT NOT NULL, status TEXT NOT NULL, hits INTEGER NOT NULL, size INTEGER NOT NULL,
        needs_undef INTEGER NOT NULL, not_in_baseline TEXT NOT NULL, upstream TEXT NOT NULL, llvm TEXT NOT NULL,
        also_on TEXT NOT NULL, seen_on TEXT NOT NULL, bisection TEXT, first_seen TEXT NOT NULL, last_seen TEXT NOT NULL,
        run INTEGER, duplicate_of INTEGER REFERENCES findings, link TEXT NOT NULL, note TEXT NOT NULL,
        toolchain TEXT NOT NULL, assertions INTEGER NOT NULL, flags TEXT NOT NULL, command TEXT NOT NULL,
        pattern TEXT NOT NULL, oracle TEXT NOT NULL, older TEXT NOT NULL, inject TEXT NOT NULL, symptom TEXT NOT NULL,
        blamed TEXT NOT NULL, detail TEXT NOT NULL, input TEXT, expect TEXT, got TEXT, lanes TEXT NOT NULL,
        ir TEXT NOT NULL, output TEXT NOT NULL, witness TEXT NOT NULL, evidence TEXT NOT NULL, original TEXT NOT NULL
    , suspects TEXT NOT NULL DEFAULT '[]', impact TEXT NOT NULL DEFAULT '{"score": 0, "reasons": [], "factors": []}', known_as TEXT NOT NULL DEFAULT '', build TEXT NOT NULL DEFAULT '', builds TEXT NOT NULL DEFAULT '[]', origin TEXT, other_releases TEXT NOT NULL DEFAULT '{}', cause TEXT NOT NULL DEFAULT '', shape TEXT NOT NULL DEFAULT '', cure TEXT NOT NULL DEFAULT '', cure_is_enough INTEGER NOT NULL DEFAULT 0, frames TEXT NOT NULL DEFAULT '', stage INTEGER NOT NULL DEFAULT 0, symptom_fields TEXT NOT NULL DEFAULT '{}', remarks TEXT NOT NULL DEFAULT '[]', why TEXT NOT NULL DEFAULT '{}', listings TEXT NOT NULL DEFAULT '[]');
INSERT INTO "findings" VALUES(1,'unrollVectorShift | wrong value | wasm32 | LLVM_BUILD','miscompile','llvm','wasm32','wasm32 miscompiles lshr on <2 x i8>: wrong value','new',1,1,0,'','','LLVM_VERSION','[]','["LLVM_VERSION"]',NULL,'2026-12-31T21:04:41+00:00','2026-12-31T21:04:41+00:00',NULL,NULL,'','','22',0,'-mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2','LLVM_FOLDER/bin/llc -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2 case.ll -o -','check','execution','','','value','','input: <2 x i8> <i8 0, i8 1>; expect: <2 x i8> <i8 -1, i8 127>; got: <2 x i8> <i8 -1, i8 -1>; wrong lanes: 1; the source was cross-checked with the constant folder','<2 x i8> <i8 0, i8 1>','<2 x i8> <i8 -1, i8 127>','<2 x i8> <i8 -1, i8 -1>','[1]','define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = lshr <2 x i8> splat (i8 -1), %a0
  ret <2 x i8> %v0
}
','  i32.const -1
  local.get 0
  i8x16.extract_lane_u 0
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.splat
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 1
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 1
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 2
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 2
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 3
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 3
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 4
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 4
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 5
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 5
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 6
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 6
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 7
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 7
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 8
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 8
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 9
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 9
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 10
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 10
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 11
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 11
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 12
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 12
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 13
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 13
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 14
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 14
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 15
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 15','','{}','define <2 x i8> @f(<2 x i16> %wide, <2 x i8> %amount) {
  %narrow = trunc <2 x i16> %wide to <2 x i8>
  %r = lshr <2 x i8> %narrow, %amount
  ret <2 x i8> %r
}
','["unrollVectorShift(llvm::SDValue, llvm::SelectionDAG&)", "llvm::TargetLowering::SimplifyDemandedBits(llvm::SDValue, llvm::APInt const&, llvm::APInt const&, llvm::KnownBits&, llvm::TargetLowering::TargetLoweringOpt&, unsigned int, bool) const", "(anonymous namespace)::DAGCombiner::visitSRL(llvm::SDNode*)", "llvm::WebAssemblyTargetLowering::LowerBUILD_VECTOR(llvm::SDValue, llvm::SelectionDAG&) const", "llvm::KnownBits::lshr(llvm::KnownBits const&, llvm::KnownBits const&, bool, bool)"]','{"score": 135, "reasons": ["the code gives a wrong value or traps", "clang shows it on a C program", "it shows on ordinary types", "it needs no poison or undef constant", "it needs no floating point", "it shows in the default pipeline", "it needs no CPU flags"], "factors": ["c-reproducer", "default-cpu", "default-pipeline", "no-floats", "ordinary-constants", "ordinary-types", "wrong-value"], "caveats": []}','found/wasm-short-vector-shift.ll','LLVM_BUILD','["LLVM_BUILD"]',NULL,'{"21.1.8": "bad", "20.1.8": "bad", "19.1.7": "bad"}','unrollVectorShift | wrong value','wrong value | shift | irregular vector','_ZL17unrollVectorShiftN4llvm7SDValueERNS_12SelectionDAGE',1,'',2,'{"aspect": "value"}','["the source was cross-checked with the constant folder"]','{"widths": "With another width in place of `i8`, and constants to match, it also fails at `i16`, but does not fail at `i3`, `i5`, `i12`, `i32` or `i64`."}','[["case.c", "c", "typedef unsigned char u8;\ntypedef u8 u8x2 __attribute__((ext_vector_type(2)));\ntypedef unsigned long long u64;\nint printf(const char *, ...);\n\n__attribute__((noinline)) u8x2 f(u8x2 a0) {\n  u8x2 v0 = (u8x2)255 >> a0;\n  return v0;\n}\n\nu8x2 in0 = {0, 1};\nu8x2 expected = {255, 127};\n\nint main(void) {\n  u8x2 got = f(in0);\n  int wrong = 0;\n  for (int i = 0; i < 2; i++) {\n    printf(\"lane %d: expected 0x%llx, got 0x%llx\\n\", i, (u64)expected[i], (u64)got[i]);\n    wrong |= got[i] != expected[i];\n  }\n  return wrong;\n}\n"], ["With clang 22.1.5", "console", "$ clang --target=wasm32-unknown-unknown -msimd128 -O2 -c case.c  # then link it and run main\nlane 0: expected 0xff, got 0xff\nlane 1: expected 0x7f, got 0xff"]]');
INSERT INTO "findings" VALUES(2,'llvm::InstCombinerImpl::visitCallInst+22590 | new poison | opt | LLVM_BUILD','miscompile','llvm','opt','instcombine miscompiles fshl on <2 x i8>: adds poison','new',1,1,0,'','llvm/llvm-project#210605','LLVM_VERSION','[]','["LLVM_VERSION"]',NULL,'2026-12-31T21:04:46+00:00','2026-12-31T21:04:46+00:00',NULL,NULL,'','','22',0,'-passes=instcombine','LLVM_FOLDER/bin/opt ''-passes=instcombine<no-verify-fixpoint>'' -S case.ll -o -','check','refinement','','','poison','instcombine','input: <2 x i8> <i8 0, i8 0>; expect: <2 x i8> <i8 0, i8 0>; got: <2 x i8> <i8 poison, i8 0>; wrong lanes: 0; poison began at %v0 = lshr; the source was cross-checked with the constant folder, the output was cross-checked with the constant folder','<2 x i8> <i8 0, i8 0>','<2 x i8> <i8 0, i8 0>','<2 x i8> <i8 poison, i8 0>','[0]','define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> zeroinitializer, <2 x i8> %a0, <2 x i8> <i8 0, i8 1>)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
','define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = lshr <2 x i8> %a0, <i8 8, i8 7>
  ret <2 x i8> %v0
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
','define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = lshr <2 x i8> %a0, <i8 8, i8 7>
  ret <2 x i8> %v0
}
','{}','define <2 x i1> @f(<2 x i1> %a) {
  %r = call <2 x i1> @llvm.fshl.v2i1(<2 x i1> zeroinitializer, <2 x i1> %a, <2 x i1> <i1 false, i1 poison>)
  ret <2 x i1> %r
}

declare <2 x i1> @llvm.fshl.v2i1(<2 x i1>, <2 x i1>, <2 x i1>)
','["llvm::InstCombinerImpl::visitCallInst(llvm::CallInst&)", "simplifyIntrinsic(llvm::CallBase*, llvm::Value*, llvm::ArrayRef<llvm::Value*>, llvm::SimplifyQuery const&)", "llvm::ConstantFoldBinaryInstruction(unsigned int, llvm::Constant*, llvm::Constant*)", "isPoisonShift(llvm::Value*, llvm::SimplifyQuery const&)", "llvm::ConstantFoldInstruction(llvm::Instruction const*, llvm::DataLayout const&, llvm::TargetLibraryInfo const*)"]','{"score": 115, "reasons": ["it adds poison or undefined behaviour", "it shows on ordinary types", "it needs no poison or undef constant", "it needs no floating point", "it is in opt, which serves every machine", "it shows in the default pipeline", "it needs no CPU flags"], "factors": ["default-cpu", "default-pipeline", "middle-end", "no-floats", "ordinary-constants", "ordinary-types", "poison"], "caveats": []}','found/funnel-shift-zero-lane.ll','LLVM_BUILD','["LLVM_BUILD"]',NULL,'{"21.1.8": "bad", "20.1.8": "bad", "19.1.7": "bad", "18.1.8": "bad", "17.0.6": "bad", "16.0.6": "bad"}','llvm::InstCombinerImpl::visitCallInst+22590 | new poison','instcombine | new poison | funnel | vector','_ZN4llvm16InstCombinerImpl13visitCallInstERNS_8CallInstE',0,'',2,'{"aspect": "poison"}','["poison began at %v0 = lshr", "the source was cross-checked with the constant folder, the output was cross-checked with the constant folder"]','{"step": "With `-debug-counter=instcombine-visit=0` the pass stops just after the step that goes wrong.", "widths": "With another width in place of `i8`, and constants to match, it also fails at `i3`, `i5`, `i12`, `i16`, `i32` and `i64`."}','[]');
INSERT INTO "findings" VALUES(3,'wasm32 | WebAssembly Instruction Selection | Cannot select setcc |  | wasm32 | LLVM_BUILD','crash','llvm','wasm32','wasm32 crashes on icmp, bitcast on <32 x i16>: Cannot select setcc','new',1,2,0,'','llvm/llvm-project#190306','LLVM_VERSION','[]','["LLVM_VERSION"]',NULL,'2026-12-31T21:04:50+00:00','2026-12-31T21:04:50+00:00',NULL,NULL,'','','22',0,'-mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2','LLVM_FOLDER/bin/llc -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2 case.ll -o -','check','execution','','','Cannot select setcc','WebAssembly Instruction Selection','Cannot select: v16i8 = setcc (in WebAssembly Instruction Selection)',NULL,NULL,NULL,'[]','define i32 @f(<32 x i16> %a0, <32 x i16> %a1) {
  %v0 = icmp eq <32 x i16> %a0, %a1
  %v1 = bitcast <32 x i1> %v0 to i32
  ret i32 %v1
}
','LLVM ERROR: Cannot select: 0x5645eab63c40: v16i8 = setcc 0x5645eab630e0, 0x5645eab63460, seteq:ch
  0x5645eab630e0: v8i16 = WebAssemblyISD::ARGUMENT TargetConstant:i32<3>
  0x5645eab63460: v8i16 = WebAssemblyISD::ARGUMENT TargetConstant:i32<7>
In function: f0
Stack dump:
1.	Running pass ''Function Pass Manager'' on module ''<stdin>''.
2.	Running pass ''WebAssembly Instruction Selection'' on function ''@f0''
Stack dump without symbol names (ensure you have llvm-symbolizer in your PATH or set the environment var `LLVM_SYMBOLIZER_PATH` to point to it):
0  libLLVM.so.22.1 0x00007f4c64add17d llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 61
1  libLLVM.so.22.1 0x00007f4c64ada120
2  libc.so.6       0x00007f4c6385a050
3  libc.so.6       0x00007f4c638a8eec
4  libc.so.6       0x00007f4c63859fb2 gsignal + 18
5  libc.so.6       0x00007f4c63844472 abort + 211
6  libLLVM.so.22.1 0x00007f4c6474f713
7  libLLVM.so.22.1 0x00007f4c6583e996 llvm::SelectionDAGISel::CannotYetSelect(llvm::SDNode*) + 326
8  libLLVM.so.22.1 0x00007f4c658419b9 llvm::SelectionDAGISel::SelectCodeCommon(llvm::SDNode*, unsigned char const*, unsigned int) + 8377
9  libLLVM.so.22.1 0x00007f4c696a0388
10 libLLVM.so.22.1 0x00007f4c6583a029 llvm::SelectionDAGISel::DoInstructionSelection() + 457
11 libLLVM.so.22.1 0x00007f4c65847423 llvm::SelectionDAGISel::CodeGenAndEmitDAG() + 675
12 libLLVM.so.22.1 0x00007f4c65849ff9 llvm::SelectionDAGISel::SelectAllBasicBlocks(llvm::Function const&) + 5369
13 libLLVM.so.22.1 0x00007f4c6584c383 llvm::SelectionDAGISel::runOnMachineFunction(llvm::MachineFunction&) + 227
14 libLLVM.so.22.1 0x00007f4c65839b8d llvm::SelectionDAGISelLegacy::runOnMachineFunction(llvm::MachineFunction&) + 413
15 libLLVM.so.22.1 0x00007f4c650dd8e9 llvm::MachineFunctionPass::runOnFunction(llvm::Function&) + 473
16 libLLVM.so.22.1 0x00007f4c64cb45f9 llvm::FPPassManager::runOnFunction(llvm::Function&) + 1689
17 libLLVM.so.22.1 0x00007f4c64cb479c llvm::FPPassManager::runOnModule(llvm::Module&) + 44
18 libLLVM.so.22.1 0x00007f4c64cb39b8 llvm::legacy::PassManagerImpl::run(llvm::Module&) + 1032
19 llc             0x00005645abbd7846
20 llc             0x00005645abbcb724 main + 1300
21 libc.so.6       0x00007f4c6384524a
22 libc.so.6       0x00007f4c63845305 __libc_start_main + 133
23 llc             0x00005645abbcce54','','{}','define i32 @f(<32 x i16> %a, <32 x i16> %b) {
  %c = icmp eq <32 x i16> %a, %b
  %r = bitcast <32 x i1> %c to i32
  ret i32 %r
}
','["llvm::SelectionDAGISel::SelectCodeCommon(llvm::SDNode*, unsigned char const*, unsigned int)", "(anonymous namespace)::WebAssemblyDAGToDAGISel::Select(llvm::SDNode*)", "llvm::SelectionDAGISel::DoInstructionSelection()", "llvm::SelectionDAGISel::CodeGenAndEmitDAG()", "llvm::SelectionDAGISel::SelectAllBasicBlocks(llvm::Function const&)"]','{"score": 130, "reasons": ["the compiler crashes or hangs", "clang shows it on a C program", "it shows on ordinary types", "it needs no poison or undef constant", "it needs no floating point", "it shows in the default pipeline", "it needs no CPU flags", "it is a recent regression"], "factors": ["c-reproducer", "crash-or-hang", "default-cpu", "default-pipeline", "no-floats", "ordinary-constants", "ordinary-types", "regression"], "caveats": []}','known-bugs/wasm-wide-bitmask-i16.ll','LLVM_BUILD','["LLVM_BUILD"]',NULL,'{"21.1.8": "bad", "20.1.8": "good"}','wasm32 | WebAssembly Instruction Selection | Cannot select setcc | ','Cannot select setcc | bitcast icmp | vector','',0,'llvm::SelectionDAGISel::SelectCodeCommon+8377 WebAssemblyDAGToDAGISel::Select+1432',2,'{"breakdown": "Cannot select", "message": "setcc"}','[]','{"widths": "With another width in place of `i16`, and constants to match, it also fails at `i32` and `i64`, but does not fail at `i3`, `i5` or `i12`."}','[["case.c", "c", "typedef unsigned int u32;\ntypedef unsigned short u16;\ntypedef u16 u16x32 __attribute__((ext_vector_type(32)));\ntypedef _Bool boolx32 __attribute__((ext_vector_type(32)));\ntypedef unsigned long long u64;\nint printf(const char *, ...);\n_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, \"the expected value depends on byte order\");\n\n__attribute__((noinline)) u32 f(u16x32 a0, u16x32 a1) {\n  u16x32 v0 = (u16x32)(a0 == a1);\n  u32 v1 = __builtin_bit_cast(u32, __builtin_convertvector(v0, boolx32));\n  return v1;\n}\n\nu16x32 in0 = (u16x32)0;\nu16x32 in1 = (u16x32)0;\nu32 expected = 0xffffffff;\n\nint main(void) {\n  u32 got = f(in0, in1);\n  printf(\"expected 0x%llx, got 0x%llx\\n\", (u64)expected, (u64)got);\n  return got != expected;\n}\n"], ["With clang 22.1.5", "console", "$ clang --target=wasm32-unknown-unknown -msimd128 -O2 -c case.c"]]');
INSERT INTO "findings" VALUES(4,'reference | opt | extract-bitcast-splat | opt | LLVM_BUILD','missed-fold','llvm','opt','opt misses extract-bitcast-splat','new',1,4,0,'','','LLVM_VERSION','[]','["LLVM_VERSION"]',NULL,'2026-12-31T21:04:52+00:00','2026-12-31T21:04:52+00:00',NULL,NULL,'','','22',0,'-passes=instcombine','LLVM_FOLDER/bin/opt ''-passes=instcombine<no-verify-fixpoint>'' -S case.ll -o -','extract-bitcast-splat','reference','','','extract-bitcast-splat','instcombine','extract-bitcast-splat still applies to what opt prints',NULL,NULL,NULL,'[]','define i8 @f(<vscale x 2 x i16> %a0) {
  %v0 = insertelement <vscale x 2 x i16> %a0, i16 0, i16 0
  %v1 = shufflevector <vscale x 2 x i16> %v0, <vscale x 2 x i16> zeroinitializer, <vscale x 2 x i32> zeroinitializer
  %v2 = bitcast <vscale x 2 x i16> %v1 to <vscale x 4 x i8>
  %v3 = extractelement <vscale x 4 x i8> %v2, i16 0
  ret i8 %v3
}
','define i8 @f(<vscale x 2 x i16> %a0) {
  %v0 = insertelement <vscale x 2 x i16> %a0, i16 0, i64 0
  %v1 = shufflevector <vscale x 2 x i16> %v0, <vscale x 2 x i16> poison, <vscale x 2 x i32> zeroinitializer
  %v2 = bitcast <vscale x 2 x i16> %v1 to <vscale x 4 x i8>
  %v3 = extractelement <vscale x 4 x i8> %v2, i64 0
  ret i8 %v3
}
','define i8 @f(<vscale x 2 x i16> %a0) {
  ret i8 0
}
','{}','define i16 @f() {
  %one = insertelement <vscale x 4 x i32> undef, i32 305419896, i32 0
  %all = shufflevector <vscale x 4 x i32> %one, <vscale x 4 x i32> undef, <vscale x 4 x i32> zeroinitializer
  %h = bitcast <vscale x 4 x i32> %all to <vscale x 8 x i16>
  %r = extractelement <vscale x 8 x i16> %h, i32 3
  ret i16 %r
}
','[]','{"score": 0, "reasons": [], "factors": [], "caveats": []}','','LLVM_BUILD','["LLVM_BUILD"]',NULL,'{"21.1.8": "bad", "20.1.8": "bad", "19.1.7": "bad", "18.1.8": "bad", "17.0.6": "bad", "16.0.6": "bad", "15.0.7": "bad", "14.0.6": "bad"}','reference | opt | extract-bitcast-splat','instcombine | missed-fold extract-bitcast-splat | bitcast extractelement insertelement shufflevector | scalable vector','',0,'',2,'{"fold": "extract-bitcast-splat"}','[]','{}','[]');
CREATE TABLE footprints (
        finding INTEGER NOT NULL REFERENCES findings, footprint TEXT NOT NULL, UNIQUE (finding, footprint)
    );
CREATE TABLE forms (finding INTEGER NOT NULL REFERENCES findings, ir TEXT NOT NULL, UNIQUE (finding, ir));
INSERT INTO "forms" VALUES(1,'define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = lshr <2 x i8> splat (i8 -1), %a0
  ret <2 x i8> %v0
}
');
INSERT INTO "forms" VALUES(1,'define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = lshr <2 x i8> <i8 0, i8 -1>, %a0
  ret <2 x i8> %v0
}
');
INSERT INTO "forms" VALUES(2,'define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> zeroinitializer, <2 x i8> %a0, <2 x i8> <i8 0, i8 1>)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
');
INSERT INTO "forms" VALUES(2,'define <2 x i1> @f(<2 x i1> %a0) {
  %v0 = call <2 x i1> @llvm.fshl.v2i1(<2 x i1> zeroinitializer, <2 x i1> %a0, <2 x i1> <i1 false, i1 poison>)
  ret <2 x i1> %v0
}

declare <2 x i1> @llvm.fshl.v2i1(<2 x i1>, <2 x i1>, <2 x i1>)
');
INSERT INTO "forms" VALUES(3,'define i32 @f(<32 x i16> %a0, <32 x i16> %a1) {
  %v0 = icmp eq <32 x i16> %a0, %a1
  %v1 = bitcast <32 x i1> %v0 to i32
  ret i32 %v1
}
');
INSERT INTO "forms" VALUES(4,'define i8 @f(<vscale x 2 x i16> %a0) {
  %v0 = insertelement <vscale x 2 x i16> %a0, i16 0, i16 0
  %v1 = shufflevector <vscale x 2 x i16> %v0, <vscale x 2 x i16> zeroinitializer, <vscale x 2 x i32> zeroinitializer
  %v2 = bitcast <vscale x 2 x i16> %v1 to <vscale x 4 x i8>
  %v3 = extractelement <vscale x 4 x i8> %v2, i16 0
  ret i8 %v3
}
');
INSERT INTO "forms" VALUES(4,'define i16 @f() {
  %v0 = insertelement <vscale x 4 x i32> zeroinitializer, i32 305419896, i32 0
  %v1 = shufflevector <vscale x 4 x i32> %v0, <vscale x 4 x i32> zeroinitializer, <vscale x 4 x i32> zeroinitializer
  %v2 = bitcast <vscale x 4 x i32> %v1 to <vscale x 8 x i16>
  %v3 = extractelement <vscale x 8 x i16> %v2, i32 3
  ret i16 %v3
}
');
CREATE TABLE pending (
        id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, suspect TEXT NOT NULL, hits INTEGER NOT NULL
    );
CREATE TABLE runs (
        id INTEGER PRIMARY KEY, started TEXT NOT NULL, ended TEXT, command TEXT NOT NULL, summary TEXT NOT NULL
    );
CREATE INDEX duplicates ON findings (duplicate_of) WHERE duplicate_of IS NOT NULL;
CREATE INDEX shelves ON catalogue (image, component)
    ;
CREATE INDEX causes ON findings (cause);
CREATE INDEX shapes ON findings (shape);
CREATE INDEX cures ON findings (cure) WHERE cure_is_enough
    ;
DELETE FROM "sqlite_sequence";
COMMIT;
