PRAGMA application_id = 1718578276;
PRAGMA user_version = 4;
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
    , suspects TEXT NOT NULL DEFAULT '[]', impact TEXT NOT NULL DEFAULT '{"score": 0, "reasons": [], "factors": []}', known_as TEXT NOT NULL DEFAULT '', build TEXT NOT NULL DEFAULT '', builds TEXT NOT NULL DEFAULT '[]', origin TEXT);
INSERT INTO "findings" VALUES(1,'miscompile|wasm32|||lshr irregular vector','miscompile','llvm','wasm32','wasm32 miscompiles lshr on <2 x i8>','new',1,1,0,'','','LLVM_VERSION','[]','["LLVM_VERSION"]',NULL,'2026-12-31T14:09:48+00:00','2026-12-31T14:09:48+00:00',NULL,NULL,'','','22',0,'-mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2','LLVM_FOLDER/bin/llc -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2 case.ll -o -','check','execution','','','value','','input: <2 x i8> <i8 0, i8 1>; expect: <2 x i8> <i8 -1, i8 127>; got: <2 x i8> <i8 -1, i8 -1>; wrong lanes: 1; the source was cross-checked with the constant folder','<2 x i8> <i8 0, i8 1>','<2 x i8> <i8 -1, i8 127>','<2 x i8> <i8 -1, i8 -1>','[1]','define <2 x i8> @f(<2 x i8> %a0) {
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
','["unrollVectorShift(llvm::SDValue, llvm::SelectionDAG&)", "llvm::TargetLowering::SimplifyDemandedBits(llvm::SDValue, llvm::APInt const&, llvm::APInt const&, llvm::KnownBits&, llvm::TargetLowering::TargetLoweringOpt&, unsigned int, bool) const", "(anonymous namespace)::DAGCombiner::visitSRL(llvm::SDNode*)", "(anonymous namespace)::DAGCombiner::SearchForAndLoads(llvm::SDNode*, llvm::SmallVectorImpl<llvm::LoadSDNode*>&, llvm::SmallPtrSetImpl<llvm::SDNode*>&, llvm::ConstantSDNode*, llvm::SDNode*&)", "llvm::KnownBits::lshr(llvm::KnownBits const&, llvm::KnownBits const&, bool, bool)"]','{"score": 185, "reasons": ["clang shows it on a C program", "the code gives a wrong value or traps", "it shows on ordinary types", "it needs no poison or undef constant", "it shows in the default pipeline", "it needs no CPU flags"], "factors": ["c-reproducer", "default-cpu", "default-pipeline", "ordinary-constants", "ordinary-types", "wrong-value"]}','found/wasm-short-vector-shift.ll','LLVM_BUILD','["LLVM_BUILD"]',NULL);
INSERT INTO "findings" VALUES(2,'miscompile|opt|instcombine||fshl vector of bits','miscompile','llvm','opt','instcombine miscompiles fshl on <2 x i8>: adds poison','new',1,1,0,'','llvm/llvm-project#210605','LLVM_VERSION','[]','["LLVM_VERSION"]',NULL,'2026-12-31T14:09:50+00:00','2026-12-31T14:09:50+00:00',NULL,NULL,'','','22',0,'-passes=instcombine','LLVM_FOLDER/bin/opt ''-passes=instcombine<no-verify-fixpoint>'' -S case.ll -o -','check','refinement','','','poison','instcombine','input: <2 x i8> <i8 0, i8 0>; expect: <2 x i8> <i8 0, i8 0>; got: <2 x i8> <i8 poison, i8 0>; wrong lanes: 0; poison began at %v0 = lshr; the source was cross-checked with the constant folder, the output was cross-checked with the constant folder','<2 x i8> <i8 0, i8 0>','<2 x i8> <i8 0, i8 0>','<2 x i8> <i8 poison, i8 0>','[0]','define <2 x i8> @f(<2 x i8> %a0) {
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
','["llvm::InstCombinerImpl::visitCallInst(llvm::CallInst&)", "isPoisonShift(llvm::Value*, llvm::SimplifyQuery const&)", "llvm::ConstantFoldBinaryInstruction(unsigned int, llvm::Constant*, llvm::Constant*)", "simplifyIntrinsic(llvm::CallBase*, llvm::Value*, llvm::ArrayRef<llvm::Value*>, llvm::SimplifyQuery const&)", "llvm::ConstantFoldInstruction(llvm::Instruction const*, llvm::DataLayout const&, llvm::TargetLibraryInfo const*)"]','{"score": 65, "reasons": ["it adds only poison or undefined behaviour", "it shows on ordinary types", "it needs no poison or undef constant", "it shows in the default pipeline", "it needs no CPU flags"], "factors": ["default-cpu", "default-pipeline", "ordinary-constants", "ordinary-types", "poison"]}','found/funnel-shift-zero-lane.ll','LLVM_BUILD','["LLVM_BUILD"]',NULL);
INSERT INTO "findings" VALUES(3,'crash|wasm32|WebAssembly Instruction Selection|Cannot select setcc','crash','llvm','wasm32','wasm32 crashes on icmp, bitcast on <32 x i16>: Cannot select setcc','new',1,2,0,'','llvm/llvm-project#190306','LLVM_VERSION','[]','["LLVM_VERSION"]',NULL,'2026-12-31T14:09:51+00:00','2026-12-31T14:09:51+00:00',NULL,NULL,'','','22',0,'-mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2','LLVM_FOLDER/bin/llc -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2 case.ll -o -','check','execution','','','Cannot select setcc','WebAssembly Instruction Selection','Cannot select: v16i8 = setcc (in WebAssembly Instruction Selection)',NULL,NULL,NULL,'[]','define i32 @f(<32 x i16> %a0, <32 x i16> %a1) {
  %v0 = icmp eq <32 x i16> %a0, %a1
  %v1 = bitcast <32 x i1> %v0 to i32
  ret i32 %v1
}
','LLVM ERROR: Cannot select: 0x55a64b3239b0: v16i8 = setcc 0x55a64b322e50, 0x55a64b3231d0, seteq:ch
  0x55a64b322e50: v8i16 = WebAssemblyISD::ARGUMENT TargetConstant:i32<3>
  0x55a64b3231d0: v8i16 = WebAssemblyISD::ARGUMENT TargetConstant:i32<7>
In function: f0
Stack dump:
1.	Running pass ''Function Pass Manager'' on module ''<stdin>''.
2.	Running pass ''WebAssembly Instruction Selection'' on function ''@f0''
Stack dump without symbol names (ensure you have llvm-symbolizer in your PATH or set the environment var `LLVM_SYMBOLIZER_PATH` to point to it):
0  libLLVM.so.22.1 0x00007f0393add17d llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 61
1  libLLVM.so.22.1 0x00007f0393ada120
2  libc.so.6       0x00007f039285a050
3  libc.so.6       0x00007f03928a8eec
4  libc.so.6       0x00007f0392859fb2 gsignal + 18
5  libc.so.6       0x00007f0392844472 abort + 211
6  libLLVM.so.22.1 0x00007f039374f713
7  libLLVM.so.22.1 0x00007f039483e996 llvm::SelectionDAGISel::CannotYetSelect(llvm::SDNode*) + 326
8  libLLVM.so.22.1 0x00007f03948419b9 llvm::SelectionDAGISel::SelectCodeCommon(llvm::SDNode*, unsigned char const*, unsigned int) + 8377
9  libLLVM.so.22.1 0x00007f03986a0388
10 libLLVM.so.22.1 0x00007f039483a029 llvm::SelectionDAGISel::DoInstructionSelection() + 457
11 libLLVM.so.22.1 0x00007f0394847423 llvm::SelectionDAGISel::CodeGenAndEmitDAG() + 675
12 libLLVM.so.22.1 0x00007f0394849ff9 llvm::SelectionDAGISel::SelectAllBasicBlocks(llvm::Function const&) + 5369
13 libLLVM.so.22.1 0x00007f039484c383 llvm::SelectionDAGISel::runOnMachineFunction(llvm::MachineFunction&) + 227
14 libLLVM.so.22.1 0x00007f0394839b8d llvm::SelectionDAGISelLegacy::runOnMachineFunction(llvm::MachineFunction&) + 413
15 libLLVM.so.22.1 0x00007f03940dd8e9 llvm::MachineFunctionPass::runOnFunction(llvm::Function&) + 473
16 libLLVM.so.22.1 0x00007f0393cb45f9 llvm::FPPassManager::runOnFunction(llvm::Function&) + 1689
17 libLLVM.so.22.1 0x00007f0393cb479c llvm::FPPassManager::runOnModule(llvm::Module&) + 44
18 libLLVM.so.22.1 0x00007f0393cb39b8 llvm::legacy::PassManagerImpl::run(llvm::Module&) + 1032
19 llc             0x000055a646489846
20 llc             0x000055a64647d724 main + 1300
21 libc.so.6       0x00007f039284524a
22 libc.so.6       0x00007f0392845305 __libc_start_main + 133
23 llc             0x000055a64647ee54','','{}','define i32 @f(<32 x i16> %a, <32 x i16> %b) {
  %c = icmp eq <32 x i16> %a, %b
  %r = bitcast <32 x i1> %c to i32
  ret i32 %r
}
','["llvm::SelectionDAGISel::SelectCodeCommon(llvm::SDNode*, unsigned char const*, unsigned int)", "(anonymous namespace)::WebAssemblyDAGToDAGISel::Select(llvm::SDNode*)", "llvm::SelectionDAGISel::DoInstructionSelection()", "llvm::SelectionDAGISel::CodeGenAndEmitDAG()", "llvm::SelectionDAGISel::SelectAllBasicBlocks(llvm::Function const&)"]','{"score": 185, "reasons": ["clang shows it on a C program", "the compiler crashes or hangs", "it shows on ordinary types", "it needs no poison or undef constant", "it shows in the default pipeline", "it needs no CPU flags", "it is a regression"], "factors": ["c-reproducer", "crash-or-hang", "default-cpu", "default-pipeline", "ordinary-constants", "ordinary-types", "regression"]}','known-bugs/wasm-wide-bitmask-i16.ll','LLVM_BUILD','["LLVM_BUILD"]',NULL);
INSERT INTO "findings" VALUES(4,'reference|opt|extract-bitcast-splat','missed-fold','llvm','opt','opt misses extract-bitcast-splat','new',1,4,0,'','','LLVM_VERSION','[]','["LLVM_VERSION"]',NULL,'2026-12-31T14:09:52+00:00','2026-12-31T14:09:52+00:00',NULL,NULL,'','','22',0,'-passes=instcombine','LLVM_FOLDER/bin/opt ''-passes=instcombine<no-verify-fixpoint>'' -S case.ll -o -','extract-bitcast-splat','reference','','','extract-bitcast-splat','instcombine','extract-bitcast-splat still applies to what opt prints',NULL,NULL,NULL,'[]','define i8 @f(<vscale x 2 x i16> %a0) {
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
','[]','{"score": 0, "reasons": [], "factors": []}','','LLVM_BUILD','["LLVM_BUILD"]',NULL);
CREATE TABLE footprints (
        finding INTEGER NOT NULL REFERENCES findings, footprint TEXT NOT NULL, UNIQUE (finding, footprint)
    );
INSERT INTO "footprints" VALUES(1,'{"image": "c9558446c17b40fc0b9e09c2", "addresses": [92939364, 92939403, 92939431, 92939499, 92939507, 92939744, 92939757, 92939768, 92939909, 92939928, 92939956, 92939961, 92939972, 92940045, 92940069, 92940093], "on_stack": false, "symptom": "value", "hazards": [], "odd_types": [], "operation": "", "cure": [92939216]}');
INSERT INTO "footprints" VALUES(2,'{"image": "c9558446c17b40fc0b9e09c2", "addresses": [37792414], "on_stack": false, "symptom": "poison", "hazards": ["poison"], "odd_types": [], "operation": "", "cure": [37769824]}');
INSERT INTO "footprints" VALUES(3,'{"image": "c9558446c17b40fc0b9e09c2", "addresses": [27531705, 92930952], "on_stack": true, "symptom": "Cannot select setcc", "hazards": [], "odd_types": [], "operation": "", "cure": []}');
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
INSERT INTO "forms" VALUES(2,'define <2 x i1> @f(<2 x i1> %a0) {
  %v0 = call <2 x i1> @llvm.fshl.v2i1(<2 x i1> zeroinitializer, <2 x i1> %a0, <2 x i1> <i1 false, i1 poison>)
  ret <2 x i1> %v0
}

declare <2 x i1> @llvm.fshl.v2i1(<2 x i1>, <2 x i1>, <2 x i1>)
');
INSERT INTO "forms" VALUES(2,'define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> zeroinitializer, <2 x i8> %a0, <2 x i8> <i8 0, i8 1>)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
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
DELETE FROM "sqlite_sequence";
COMMIT;
