-- A database in format 1 with a finding of every kind, written by the first release on LLVM 22. It never changes.
-- It was edited in two ways: the paths of tools were removed, and only three pending failures were kept.
-- Finding 8 is held because llc was wrapped to abort on i12, so that no emulator could overrule the constant folder.
PRAGMA application_id = 1718578276;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE accidents (
        run INTEGER NOT NULL REFERENCES runs, seed TEXT NOT NULL, number INTEGER, ir TEXT NOT NULL, error TEXT NOT NULL
    );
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
    );
INSERT INTO "findings" VALUES(1,'miscompile|opt|instcombine||fshl irregular vector','miscompile','llvm','opt','instcombine miscompiles fshl on <2 x i8>: adds poison','new',1,1,0,'','llvm/llvm-project#210605','22.1.2','[]','["22.1.2"]',NULL,'2026-12-28T04:39:17+00:00','2026-12-28T04:39:17+00:00',NULL,NULL,'','','22',0,'-passes=instcombine','opt ''-passes=instcombine<no-verify-fixpoint>'' -S case.ll -o -','check','refinement','','','poison','instcombine','input: <2 x i8> <i8 0, i8 0>; expect: <2 x i8> <i8 0, i8 0>; got: <2 x i8> <i8 poison, i8 0>; wrong lanes: 0; poison began at %v0 = lshr','<2 x i8> <i8 0, i8 0>','<2 x i8> <i8 0, i8 0>','<2 x i8> <i8 poison, i8 0>','[0]','define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> zeroinitializer, <2 x i8> %a0, <2 x i8> <i8 0, i8 1>)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
','define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = lshr <2 x i8> %a0, <i8 8, i8 7>
  ret <2 x i8> %v0
}
','define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = lshr <2 x i8> %a0, <i8 8, i8 7>
  ret <2 x i8> %v0
}
','{}','define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> zeroinitializer, <2 x i8> %a0, <2 x i8> <i8 0, i8 1>)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
');
INSERT INTO "findings" VALUES(2,'miscompile|wasm32|||lshr irregular vector','miscompile','llvm','wasm32','wasm32 miscompiles lshr on <2 x i8>','reported',5,1,0,'','','22.1.2','[]','["22.1.2"]','{"bad": [14], "good": [12], "unknown": [], "builds": [{"name": "12", "release": 12, "outcome": "good", "verdict": "tested", "detail": "514 inputs", "llvm": "12.0.1"}, {"name": "14", "release": 14, "outcome": "bad", "verdict": "miscompile", "detail": "input: <2 x i8> <i8 0, i8 1>; expect: <2 x i8> <i8 -1, i8 127>; got: <2 x i8> <i8 -1, i8 -1>; wrong lanes: 1", "llvm": "14.0.6"}]}','2026-12-28T04:39:22+00:00','2026-12-28T04:43:56+00:00',NULL,NULL,'https://github.com/llvm/llvm-project/issues/1','sent today','22',0,'-mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2','llc -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2 case.ll -o -','check','execution','','','value','','input: <2 x i8> <i8 0, i8 1>; expect: <2 x i8> <i8 -1, i8 127>; got: <2 x i8> <i8 -1, i8 -1>; wrong lanes: 1','<2 x i8> <i8 0, i8 1>','<2 x i8> <i8 -1, i8 127>','<2 x i8> <i8 -1, i8 -1>','[1]','define <2 x i8> @f(<2 x i8> %a0) {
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
');
INSERT INTO "findings" VALUES(3,'reference|opt|extract-bitcast-splat','missed-fold','llvm','opt','opt misses extract-bitcast-splat','new',1,4,0,'','','22.1.2','[]','["22.1.2"]',NULL,'2026-12-28T04:39:26+00:00','2026-12-28T04:39:26+00:00',NULL,NULL,'','','22',0,'-passes=instcombine','opt ''-passes=instcombine<no-verify-fixpoint>'' -S case.ll -o -','extract-bitcast-splat','reference','','','extract-bitcast-splat','instcombine','extract-bitcast-splat still applies to what opt prints',NULL,NULL,NULL,'[]','define i8 @f(<vscale x 2 x i16> %a0) {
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
');
INSERT INTO "findings" VALUES(4,'reference|funnel-shift','miscompile','reference','opt','the reference optimizer miscompiles sub, shl, lshr, or on i8','new',8,4,0,'','','22.1.2','[]','["22.1.2"]',NULL,'2026-12-28T04:39:33+00:00','2026-12-28T04:39:34+00:00',1,NULL,'','','22',0,'','fuzz fold case.ll --inject fshr-swap','funnel-shift','refinement','','fshr-swap','value','','input: i8 9, i8 2; expect: i8 18; got: i8 4','i8 9, i8 2','i8 18','i8 4','[]','define i8 @f(i8 %a0, i8 %a1) {
  %v0 = sub i8 8, 7
  %v1 = shl i8 %a0, %v0
  %v2 = lshr i8 %a1, 7
  %v3 = or i8 %v1, %v2
  ret i8 %v3
}
','define i8 @f(i8 %a0, i8 %a1) {
  %v3 = call i8 @llvm.fshr.i8(i8 %a1, i8 %a0, i8 7)
  ret i8 %v3
}

declare i8 @llvm.fshr.i8(i8, i8, i8)
','define i8 @f(i8 %a0, i8 %a1) {
  %v3 = call i8 @llvm.fshr.i8(i8 %a1, i8 %a0, i8 7)
  ret i8 %v3
}

declare i8 @llvm.fshr.i8(i8, i8, i8)
','{}','define <2 x i32> @f(<2 x i32> %a0, <2 x i32> %a1, <2 x i32> %a2) {
  %v0 = urem <2 x i32> %a2, splat (i32 32)
  %v1 = sub <2 x i32> splat (i32 32), %v0
  %v2 = shl <2 x i32> %a0, %v1
  %v3 = lshr <2 x i32> %a1, %v0
  %v4 = or <2 x i32> %v2, %v3
  ret <2 x i32> %v4
}
');
INSERT INTO "findings" VALUES(5,'hang|aarch64-gisel|||srem i1','hang','llvm','aarch64-gisel','aarch64-gisel never finishes srem on i1','new',1,1,0,'','','22.1.2','[]','["22.1.2"]',NULL,'2026-12-28T04:40:05+00:00','2026-12-28T04:40:05+00:00',NULL,NULL,'','','22',0,'-mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=0','llc -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=0 case.ll -o -','check','execution','','','does not finish','AArch64PreLegalizerCombiner','llc does not finish (in AArch64PreLegalizerCombiner)',NULL,NULL,NULL,'[]','define i1 @f(i1 %a0) {
  %v0 = srem i1 %a0, true
  ret i1 %v0
}
','Stack dump:
1.	Running pass ''Function Pass Manager'' on module ''<stdin>''.
2.	Running pass ''AArch64PreLegalizerCombiner'' on function ''@f0''
Stack dump without symbol names (ensure you have llvm-symbolizer in your PATH or set the environment var `LLVM_SYMBOLIZER_PATH` to point to it):
0  libLLVM.so.22.1 0x00007f60900dd17d llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 61
1  libLLVM.so.22.1 0x00007f60900da120
2  libc.so.6       0x00007f608ee5a050
3  libLLVM.so.22.1 0x00007f608ffbb005 llvm::SignedDivisionByConstantInfo::get(llvm::APInt const&) + 901
4  libLLVM.so.22.1 0x00007f609101d0b8
5  libLLVM.so.22.1 0x00007f60911470cb llvm::matchUnaryPredicate(llvm::MachineRegisterInfo const&, llvm::Register, std::function<bool (llvm::Constant const*)>, bool) + 491
6  libLLVM.so.22.1 0x00007f609104572a llvm::CombinerHelper::buildSDivOrSRemUsingMul(llvm::MachineInstr&) const + 1290
7  libLLVM.so.22.1 0x00007f6091046265 llvm::CombinerHelper::applySDivOrSRemByConst(llvm::MachineInstr&) const + 37
8  libLLVM.so.22.1 0x00007f60931c6de5
9  libLLVM.so.22.1 0x00007f60931c9471
10 libLLVM.so.22.1 0x00007f60931ceb94
11 libLLVM.so.22.1 0x00007f6091012f0f llvm::Combiner::combineMachineInstrs() + 4191
12 libLLVM.so.22.1 0x00007f60931cf250
13 libLLVM.so.22.1 0x00007f60906dd8e9 llvm::MachineFunctionPass::runOnFunction(llvm::Function&) + 473
14 libLLVM.so.22.1 0x00007f60902b45f9 llvm::FPPassManager::runOnFunction(llvm::Function&) + 1689
15 libLLVM.so.22.1 0x00007f60902b479c llvm::FPPassManager::runOnModule(llvm::Module&) + 44
16 libLLVM.so.22.1 0x00007f60902b39b8 llvm::legacy::PassManagerImpl::run(llvm::Module&) + 1032
17 llc             0x000055c32b29c846
18 llc             0x000055c32b290724 main + 1300
19 libc.so.6       0x00007f608ee4524a
20 libc.so.6       0x00007f608ee45305 __libc_start_main + 133
21 llc             0x000055c32b291e54','','{}','define i1 @f(i1 %a0) {
  %v0 = srem i1 %a0, true
  ret i1 %v0
}
');
INSERT INTO "findings" VALUES(6,'crash|opt|vector-combine|SIGSEGV in llvm::MetadataTracking::track|extend shift vector','crash','llvm','opt','vector-combine crashes on zext, lshr on <2 x i8>: SIGSEGV in llvm::MetadataTracking::track','new',1,2,0,'','llvm/llvm-project#225272','22.1.2','[]','["22.1.2"]',NULL,'2026-12-28T04:42:55+00:00','2026-12-28T04:42:55+00:00',NULL,NULL,'','','22',0,'-passes=vector-combine -mtriple=x86_64-unknown-linux-gnu -mattr=+avx2','opt -passes=vector-combine -mtriple=x86_64-unknown-linux-gnu -mattr=+avx2 -S case.ll -o -','check','refinement','','','SIGSEGV in llvm::MetadataTracking::track','vector-combine','SIGSEGV in llvm::MetadataTracking::track (in vector-combine)',NULL,NULL,NULL,'[]','define <2 x i8> @f(<2 x i1> %a0) {
  %v0 = zext <2 x i1> %a0 to <2 x i8>
  %v1 = lshr <2 x i8> %v0, zeroinitializer
  ret <2 x i8> %v1
}
','Stack dump:
1.	Running pass "function(vector-combine)" on module "<stdin>"
2.	Running pass "vector-combine" on function "f0"
Stack dump without symbol names (ensure you have llvm-symbolizer in your PATH or set the environment var `LLVM_SYMBOLIZER_PATH` to point to it):
0  libLLVM.so.22.1 0x00007f3275edd17d llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 61
1  libLLVM.so.22.1 0x00007f3275eda120
2  libc.so.6       0x00007f3274c5a050
3  libLLVM.so.22.1 0x00007f32760c7e2e llvm::MetadataTracking::track(void*, llvm::Metadata&, llvm::PointerUnion<llvm::MetadataAsValue*, llvm::Metadata*, llvm::DebugValueUser*>) + 14
4  libLLVM.so.22.1 0x00007f3276080e22 llvm::Instruction::copyMetadata(llvm::Instruction const&, llvm::ArrayRef<unsigned int>) + 210
5  libLLVM.so.22.1 0x00007f3277eb9bf9
6  libLLVM.so.22.1 0x00007f3277edbc35 llvm::VectorCombinePass::run(llvm::Function&, llvm::AnalysisManager<llvm::Function>&) + 1493
7  libLLVM.so.22.1 0x00007f327b1c94c0
8  libLLVM.so.22.1 0x00007f327610a761 llvm::PassManager<llvm::Function, llvm::AnalysisManager<llvm::Function>>::run(llvm::Function&, llvm::AnalysisManager<llvm::Function>&) + 1121
9  libLLVM.so.22.1 0x00007f32795f9570
10 libLLVM.so.22.1 0x00007f327610e4e1 llvm::ModuleToFunctionPassAdaptor::run(llvm::Module&, llvm::AnalysisManager<llvm::Module>&) + 1249
11 libLLVM.so.22.1 0x00007f32795f9ac0
12 libLLVM.so.22.1 0x00007f3276104f21 llvm::PassManager<llvm::Module, llvm::AnalysisManager<llvm::Module>>::run(llvm::Module&, llvm::AnalysisManager<llvm::Module>&) + 1121
13 opt             0x00005634568cd840 llvm::runPassPipeline(llvm::StringRef, llvm::Module&, llvm::TargetMachine*, llvm::TargetLibraryInfoImpl*, llvm::ToolOutputFile*, llvm::ToolOutputFile*, llvm::ToolOutputFile*, llvm::StringRef, llvm::ArrayRef<llvm::PassPlugin>, llvm::ArrayRef<std::function<void (l
14 opt             0x00005634568bfb2d optMain + 11469
15 libc.so.6       0x00007f3274c4524a
16 libc.so.6       0x00007f3274c45305 __libc_start_main + 133
17 opt             0x00005634568b712e','','{}','define <2 x i8> @f(<2 x i1> %a0) {
  %v0 = zext <2 x i1> %a0 to <2 x i8>
  %v1 = lshr <2 x i8> %v0, zeroinitializer
  ret <2 x i8> %v1
}
');
INSERT INTO "findings" VALUES(7,'miscompile|opt|vector-combine||extend shufflevector vector|undef','miscompile','llvm','opt','vector-combine miscompiles zext, shufflevector on <2 x i8>: adds poison','new',1,2,1,'','','22.1.2','[]','["22.1.2"]',NULL,'2026-12-28T04:42:58+00:00','2026-12-28T04:42:58+00:00',NULL,NULL,'','','22',0,'-passes=vector-combine','opt -passes=vector-combine -S case.ll -o -','check','refinement','','','poison','vector-combine','input: <2 x i1> <i1 false, i1 false>; expect: <2 x i8> <i8 0, i8 undef>; got: <2 x i8> <i8 0, i8 poison>; wrong lanes: 1; poison began at %1 = shufflevector','<2 x i1> <i1 false, i1 false>','<2 x i8> <i8 0, i8 undef>','<2 x i8> <i8 0, i8 poison>','[1]','define <2 x i8> @f(<2 x i1> %a0) {
  %v0 = zext <2 x i1> %a0 to <2 x i8>
  %v1 = shufflevector <2 x i8> %v0, <2 x i8> undef, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %v1
}
','define <2 x i8> @f(<2 x i1> %a0) {
  %1 = shufflevector <2 x i1> %a0, <2 x i1> poison, <2 x i32> <i32 0, i32 3>
  %v1 = zext <2 x i1> %1 to <2 x i8>
  ret <2 x i8> %v1
}
','define <2 x i8> @f(<2 x i1> %a0) {
  %1 = shufflevector <2 x i1> %a0, <2 x i1> poison, <2 x i32> <i32 0, i32 3>
  %v1 = zext <2 x i1> %1 to <2 x i8>
  ret <2 x i8> %v1
}
','{}','define <2 x i8> @f(<2 x i1> %a0) {
  %v0 = zext <2 x i1> %a0 to <2 x i8>
  %v1 = shufflevector <2 x i8> %v0, <2 x i8> undef, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %v1
}
');
INSERT INTO "findings" VALUES(8,'unknown|opt|instcombine||bitcast vector of odd width','unknown','llvm','opt','held back: instcombine may miscompile bitcast on <2 x i12>','new',2,1,0,'','','22.1.2','[]','["22.1.2"]',NULL,'2026-12-28T04:43:46+00:00','2026-12-28T04:43:46+00:00',2,NULL,'','','22',0,'-passes=instcombine','opt ''-passes=instcombine<no-verify-fixpoint>'' -S case.ll -o -','mutate','refinement','','','held','instcombine','held back, since LLVM''s constant folder gives <2 x i12> <i12 1, i12 1> where we give <2 x i12> <i12 257, i12 16>; input: (none); expect: <2 x i12> <i12 257, i12 16>; got: <2 x i12> <i12 1, i12 1>; wrong lanes: 0, 1','','<2 x i12> <i12 257, i12 16>','<2 x i12> <i12 1, i12 1>','[0, 1]','define <2 x i12> @f() {
  %v0 = bitcast <3 x i8> splat (i8 1) to <2 x i12>
  ret <2 x i12> %v0
}
','','','{}','define <2 x i12> @f() {
  %v0 = bitcast <3 x i8> splat (i8 1) to <2 x i12>
  ret <2 x i12> %v0
}
');
CREATE TABLE forms (finding INTEGER NOT NULL REFERENCES findings, ir TEXT NOT NULL, UNIQUE (finding, ir));
INSERT INTO "forms" VALUES(1,'define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> zeroinitializer, <2 x i8> %a0, <2 x i8> <i8 0, i8 1>)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
');
INSERT INTO "forms" VALUES(2,'define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = lshr <2 x i8> splat (i8 -1), %a0
  ret <2 x i8> %v0
}
');
INSERT INTO "forms" VALUES(2,'define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = lshr <2 x i8> <i8 0, i8 -1>, %a0
  ret <2 x i8> %v0
}
');
INSERT INTO "forms" VALUES(3,'define i8 @f(<vscale x 2 x i16> %a0) {
  %v0 = insertelement <vscale x 2 x i16> %a0, i16 0, i16 0
  %v1 = shufflevector <vscale x 2 x i16> %v0, <vscale x 2 x i16> zeroinitializer, <vscale x 2 x i32> zeroinitializer
  %v2 = bitcast <vscale x 2 x i16> %v1 to <vscale x 4 x i8>
  %v3 = extractelement <vscale x 4 x i8> %v2, i16 0
  ret i8 %v3
}
');
INSERT INTO "forms" VALUES(3,'define i16 @f() {
  %v0 = insertelement <vscale x 4 x i32> zeroinitializer, i32 305419896, i32 0
  %v1 = shufflevector <vscale x 4 x i32> %v0, <vscale x 4 x i32> zeroinitializer, <vscale x 4 x i32> zeroinitializer
  %v2 = bitcast <vscale x 4 x i32> %v1 to <vscale x 8 x i16>
  %v3 = extractelement <vscale x 8 x i16> %v2, i32 3
  ret i16 %v3
}
');
INSERT INTO "forms" VALUES(4,'define i8 @f(i8 %a0, i8 %a1) {
  %v0 = sub i8 8, 7
  %v1 = shl i8 %a0, %v0
  %v2 = lshr i8 %a1, 7
  %v3 = or i8 %v1, %v2
  ret i8 %v3
}
');
INSERT INTO "forms" VALUES(4,'define <2 x i32> @f(<2 x i32> %a0, <2 x i32> %a1) {
  %v0 = sub <2 x i32> splat (i32 32), <i32 31, i32 30>
  %v1 = shl <2 x i32> %a0, %v0
  %v2 = lshr <2 x i32> %a1, <i32 31, i32 30>
  %v3 = or <2 x i32> %v1, %v2
  ret <2 x i32> %v3
}
');
INSERT INTO "forms" VALUES(4,'define <32 x i8> @f(<32 x i8> %a0, ptr %a1, <32 x i8> %a2) {
  %v0 = load <32 x i8>, ptr %a1, align 1, !range !{i8 0, i8 8}
  %v1 = sub <32 x i8> splat (i8 8), %v0
  %v2 = shl <32 x i8> %a2, %v1
  %v3 = lshr <32 x i8> %a0, %v0
  %v4 = or <32 x i8> %v2, %v3
  ret <32 x i8> %v4
}
');
INSERT INTO "forms" VALUES(5,'define i1 @f(i1 %a0) {
  %v0 = srem i1 %a0, true
  ret i1 %v0
}
');
INSERT INTO "forms" VALUES(6,'define <2 x i8> @f(<2 x i1> %a0) {
  %v0 = zext <2 x i1> %a0 to <2 x i8>
  %v1 = lshr <2 x i8> %v0, zeroinitializer
  ret <2 x i8> %v1
}
');
INSERT INTO "forms" VALUES(7,'define <2 x i8> @f(<2 x i1> %a0) {
  %v0 = zext <2 x i1> %a0 to <2 x i8>
  %v1 = shufflevector <2 x i8> %v0, <2 x i8> undef, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %v1
}
');
INSERT INTO "forms" VALUES(8,'define <2 x i12> @f() {
  %v0 = bitcast <3 x i8> splat (i8 1) to <2 x i12>
  ret <2 x i12> %v0
}
');
CREATE TABLE pending (
        id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, suspect TEXT NOT NULL, hits INTEGER NOT NULL
    );
INSERT INTO "pending" VALUES(11,'nobody 0 0','{"toolchain": "22", "target": "wasm32", "flags": ["-mtriple=wasm32-unknown-unknown", "-mattr=+simd128", "-O2", "-verify-machineinstrs"], "oracle": "execution", "older": null, "inject": "", "ir": "define <3 x i16> @f(<3 x i16> %a0, <3 x i16> %a1) {\n  %v0 = lshr exact <3 x i16> %a1, %a0\n  ret <3 x i16> %v0\n}\n", "input": "<3 x i16> <i16 5, i16 5, i16 5>, <3 x i16> <i16 0, i16 1, i16 -1>", "pattern": "mutate", "baseline": null, "bucket": "miscompile|wasm32|execution|value|False", "named": false}',1);
INSERT INTO "pending" VALUES(33,'nobody 0 0','{"toolchain": "22", "target": "opt", "flags": ["-passes=instcombine"], "oracle": "refinement", "older": null, "inject": "", "ir": "define i8 @f(<1 x i1> %a0) {\n  %v0 = sext <1 x i1> %a0 to <1 x i8>\n  %v1 = call i8 @llvm.vector.reduce.mul.v1i8(<1 x i8> %v0)\n  ret i8 %v1\n}\n\ndeclare i8 @llvm.vector.reduce.mul.v1i8(<1 x i8>)\n", "input": "<1 x i1> <i1 true>", "pattern": "mutate", "baseline": null, "bucket": "miscompile|opt|refinement|value|False", "named": false}',1);
INSERT INTO "pending" VALUES(78,'nobody 0 0','{"toolchain": "22", "target": "opt", "flags": ["-passes=instcombine"], "oracle": "refinement", "older": null, "inject": "", "ir": "define i3 @f(i3 %a0) {\n  %v0 = sub i3 0, %a0\n  %v1 = and i3 %a0, %v0\n  %v2 = call i3 @llvm.ctlz.i3(i3 %v1, i1 true)\n  %v3 = xor i3 %v2, 2\n  %v4 = and i3 %a0, %v3\n  %v5 = call i3 @llvm.ctlz.i3(i3 %v4, i1 true)\n  %v6 = xor i3 %v5, 2\n  ret i3 %v6\n}\n\ndeclare i3 @llvm.ctlz.i3(i3, i1)\n", "input": "i3 2", "pattern": "mutate", "baseline": null, "bucket": "miscompile|opt|refinement|poison|False", "named": false}',1);
CREATE TABLE runs (
        id INTEGER PRIMARY KEY, started TEXT NOT NULL, ended TEXT, command TEXT NOT NULL, summary TEXT NOT NULL
    );
INSERT INTO "runs" VALUES(1,'2026-12-28T04:39:30+00:00','2026-12-28T04:39:34+00:00','fuzz run --cases 50 --seed 1 --jobs 1 --llvm 22 --target opt --pattern funnel-shift --inject fshr-swap --no-feedback --db s.db --json','{"cases": 50, "seed": 1, "new_findings": 1, "new_ids": [4], "llvm": ["22.1.2"], "seconds": 3.9, "stopped_early": false, "verdicts": {"opt": {"unknown": 1, "tested": 9, "correct": 40}}, "verdicts_by_llvm": {"22.1.2": {"unknown": 1, "tested": 9, "correct": 40}}, "verdicts_by_pattern": {"funnel-shift": {"unknown": 1, "tested": 9, "correct": 40}}, "reference": {"miscompile": 8, "tested": 4, "correct": 38}, "proofs": {"proved": 64, "unproved": 1}, "undecided": {"opt: no fault on 64 inputs, but Z3 gave up (canceled)": 1}, "failures": {"dropped": 0, "repeats": 7}, "pending": 0, "errors": 0, "cpu_by_stage": {"refinement": 0.81, "triage": 0.59, "opt": 0.3, "print and parse": 0.12, "generation": 0.06, "other": 0.04, "reference optimizer": 0.01}, "cpu_by_target": {"opt": 0.71, "reference": 0.28}, "cpu_by_pattern": {"funnel-shift": 0.99}}');
INSERT INTO "runs" VALUES(2,'2026-12-28T04:43:43+00:00','2026-12-28T04:43:46+00:00','fuzz run --cases 6 --seed 3 --jobs 1 --llvm 22 --target opt --pattern mutate --corpus one.ll --no-feedback --db s.db','{"cases": 6, "seed": 3, "new_findings": 1, "new_ids": [8], "llvm": ["22.1.2"], "seconds": 2.9, "stopped_early": false, "verdicts": {"opt": {"miscompile": 2, "correct": 4}}, "verdicts_by_llvm": {"22.1.2": {"miscompile": 2, "correct": 4}}, "verdicts_by_pattern": {"mutate": {"miscompile": 2, "correct": 4}}, "reference": {"correct": 6}, "proofs": {"proved": 1}, "undecided": {}, "failures": {"dropped": 0, "repeats": 1}, "pending": 0, "errors": 0, "cpu_by_stage": {"triage": 0.81, "opt": 0.14, "refinement": 0.08, "generation": 0.01, "other": 0.01, "print and parse": 0.0, "reference optimizer": 0.0}, "cpu_by_target": {"opt": 0.03, "reference": 0.0}, "cpu_by_pattern": {"mutate": 0.03}}');
INSERT INTO "runs" VALUES(3,'2026-12-28T04:43:52+00:00','2026-12-28T04:43:56+00:00','fuzz run --cases 400 --seed 3 --jobs 1 --llvm 22 --target opt --target wasm32 --pattern mutate --corpus seeds --no-feedback --db s.db','{"cases": 200, "seed": 3, "new_findings": 0, "new_ids": [], "llvm": ["22.1.2"], "seconds": 3.9, "stopped_early": true, "verdicts": {"opt": {"miscompile": 34, "unknown": 1, "tested": 1, "correct": 164}, "wasm32": {"miscompile": 36, "unknown": 4, "tested": 160}}, "verdicts_by_llvm": {"22.1.2": {"miscompile": 70, "unknown": 5, "tested": 161, "correct": 164}}, "verdicts_by_pattern": {"mutate": {"miscompile": 70, "unknown": 5, "tested": 161, "correct": 164}}, "reference": {"correct": 200}, "proofs": {"proved": 71, "unproved": 1}, "undecided": {"wasm32: it compiles, but no input was found on which it is defined": 4, "opt: no fault on 64 inputs, but Z3 gave up (canceled)": 1}, "failures": {"dropped": 0, "repeats": 4}, "pending": 68, "errors": 0, "cpu_by_stage": {"refinement": 0.5, "llc": 0.29, "generation": 0.24, "emulation": 0.19, "opt": 0.19, "llc for callers": 0.13, "evaluation": 0.12, "triage": 0.09, "other": 0.06, "print and parse": 0.06, "link": 0.05, "reference optimizer": 0.0}, "cpu_by_target": {"wasm32": 0.6, "opt": 0.53, "reference": 0.01}, "cpu_by_pattern": {"mutate": 1.14}}');
CREATE INDEX duplicates ON findings (duplicate_of) WHERE duplicate_of IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('pending',78);
COMMIT;
