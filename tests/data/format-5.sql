-- A database in format 5, cut to five findings. It must keep opening, so it never changes.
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
INSERT INTO "audits" VALUES(1,11,11);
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
INSERT INTO "findings" VALUES(4,'miscompile|wasm32|||fshr irregular vector','miscompile','llvm','wasm32','wasm32 miscompiles fshr on <2 x i8>','duplicate',6,1,0,'','','14.0.6','[]','["14.0.6"]',NULL,'2026-12-26T12:04:24+00:00','2026-12-26T12:07:12+00:00',1,11,'','','14',0,'-mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2','/usr/lib/llvm-14/bin/llc -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2 case.ll -o -','random','execution','','','value','','input: <2 x i8> <i8 0, i8 0>, <2 x i8> <i8 0, i8 1>; expect: <2 x i8> <i8 -1, i8 127>; got: <2 x i8> <i8 -1, i8 -1>; wrong lanes: 1','<2 x i8> <i8 0, i8 0>, <2 x i8> <i8 0, i8 1>','<2 x i8> <i8 -1, i8 127>','<2 x i8> <i8 -1, i8 -1>','[1]','define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1) {
  %v0 = call <2 x i8> @llvm.fshr.v2i8(<2 x i8> %a0, <2 x i8> <i8 -1, i8 -1>, <2 x i8> %a1)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshr.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
','  local.get 0
  i32.const 1
  i8x16.shl
  local.tee 0
  i8x16.extract_lane_u 0
  local.get 1
  v128.not
  local.tee 2
  i8x16.extract_lane_u 0
  i32.const 7
  i32.and
  i32.shl
  i8x16.splat
  local.get 0
  i8x16.extract_lane_u 1
  local.get 2
  i8x16.extract_lane_u 1
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 1
  local.get 0
  i8x16.extract_lane_u 2
  local.get 2
  i8x16.extract_lane_u 2
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 2
  local.get 0
  i8x16.extract_lane_u 3
  local.get 2
  i8x16.extract_lane_u 3
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 3
  local.get 0
  i8x16.extract_lane_u 4
  local.get 2
  i8x16.extract_lane_u 4
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 4
  local.get 0
  i8x16.extract_lane_u 5
  local.get 2
  i8x16.extract_lane_u 5
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 5
  local.get 0
  i8x16.extract_lane_u 6
  local.get 2
  i8x16.extract_lane_u 6
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 6
  local.get 0
  i8x16.extract_lane_u 7
  local.get 2
  i8x16.extract_lane_u 7
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 7
  local.get 0
  i8x16.extract_lane_u 8
  local.get 2
  i8x16.extract_lane_u 8
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 8
  local.get 0
  i8x16.extract_lane_u 9
  local.get 2
  i8x16.extract_lane_u 9
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 9
  local.get 0
  i8x16.extract_lane_u 10
  local.get 2
  i8x16.extract_lane_u 10
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 10
  local.get 0
  i8x16.extract_lane_u 11
  local.get 2
  i8x16.extract_lane_u 11
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 11
  local.get 0
  i8x16.extract_lane_u 12
  local.get 2
  i8x16.extract_lane_u 12
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 12
  local.get 0
  i8x16.extract_lane_u 13
  local.get 2
  i8x16.extract_lane_u 13
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 13
  local.get 0
  i8x16.extract_lane_u 14
  local.get 2
  i8x16.extract_lane_u 14
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 14
  local.get 0
  i8x16.extract_lane_u 15
  local.get 2
  i8x16.extract_lane_u 15
  i32.const 7
  i32.and
  i32.shl
  i8x16.replace_lane 15
  v128.const 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
  i32.const -1
  local.get 1
  i8x16.extract_lane_u 0
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 0
  i32.const -1
  local.get 1
  i8x16.extract_lane_u 1
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 1
  v128.or','','{}','define <8 x i1> @f(<8 x i8> %a0, <8 x i8> %a1) {
  %v0 = call <8 x i8> @llvm.fshr.v8i8(<8 x i8> %a0, <8 x i8> <i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1>, <8 x i8> %a1)
  %v1 = icmp eq <8 x i8> %v0, <i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1>
  ret <8 x i1> %v1
}

declare <8 x i8> @llvm.fshr.v8i8(<8 x i8>, <8 x i8>, <8 x i8>)
','[]','{"score": 115, "reasons": ["the code gives a wrong value or traps", "it shows on ordinary types", "it needs no poison or undef constant", "it needs no floating point", "it shows in the default pipeline", "it needs no CPU flags"], "factors": ["default-cpu", "default-pipeline", "no-floats", "ordinary-constants", "ordinary-types", "wrong-value"], "caveats": []}','','','[]',NULL,'{}',' | wrong value | funnel | irregular vector','wrong value | funnel | irregular vector','',0,'',0,'{"aspect": "value"}','[]','{}','[]');
INSERT INTO "findings" VALUES(8,'reference|opt|extract-bitcast-splat','missed-fold','llvm','opt','opt misses extract-bitcast-splat','new',16,4,0,'','','14.0.6','[]','["14.0.6"]',NULL,'2026-12-26T12:04:32+00:00','2026-12-26T12:07:12+00:00',1,NULL,'','','14',0,'-passes=instcombine','/usr/lib/llvm-14/bin/opt -passes=instcombine -S case.ll -o -','extract-bitcast-splat','reference','','','extract-bitcast-splat','instcombine','extract-bitcast-splat still applies to what opt prints',NULL,NULL,NULL,'[]','define i8 @f(<vscale x 2 x i16> %a0) {
  %v0 = insertelement <vscale x 2 x i16> %a0, i16 0, i16 0
  %v1 = shufflevector <vscale x 2 x i16> %v0, <vscale x 2 x i16> poison, <vscale x 2 x i32> zeroinitializer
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
  %v0 = insertelement <vscale x 4 x i32> poison, i32 128, i32 0
  %v1 = shufflevector <vscale x 4 x i32> %v0, <vscale x 4 x i32> poison, <vscale x 4 x i32> zeroinitializer
  %v2 = bitcast <vscale x 4 x i32> %v1 to <vscale x 8 x i16>
  %v3 = extractelement <vscale x 8 x i16> %v2, i32 4
  ret i16 %v3
}
','[]','{"score": 0, "reasons": [], "factors": [], "caveats": []}','','','[]',NULL,'{"22.1.2": "bad", "12.0.1": "bad", "11.1.0": "bad"}','reference | opt | extract-bitcast-splat','instcombine | missed-fold extract-bitcast-splat | bitcast extractelement insertelement shufflevector | scalable vector','',0,'',2,'{"fold": "extract-bitcast-splat"}','[]','{}','[]');
INSERT INTO "findings" VALUES(11,'miscompile|wasm32|||lshr irregular vector','miscompile','llvm','wasm32','wasm32 miscompiles lshr on <2 x i8>','new',35,1,0,'','','14.0.6','[]','["14.0.6"]','{"bad": [14], "good": [13], "unknown": [], "builds": [{"name": "13", "release": 13, "outcome": "good", "verdict": "tested", "detail": "514 inputs", "llvm": "13.0.1"}, {"name": "14", "release": 14, "outcome": "bad", "verdict": "miscompile", "detail": "input: <2 x i8> <i8 0, i8 1>; expect: <2 x i8> <i8 -1, i8 127>; got: <2 x i8> <i8 -1, i8 -1>; wrong lanes: 1", "llvm": "14.0.6"}]}','2026-12-26T12:04:39+00:00','2026-12-31T10:35:17+00:00',1,NULL,'','','14',0,'-mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2','/usr/lib/llvm-14/bin/llc -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2 case.ll -o -','mutate','execution','','','value','','input: <2 x i8> <i8 0, i8 1>; expect: <2 x i8> <i8 -1, i8 127>; got: <2 x i8> <i8 -1, i8 -1>; wrong lanes: 1','<2 x i8> <i8 0, i8 1>','<2 x i8> <i8 -1, i8 127>','<2 x i8> <i8 -1, i8 -1>','[1]','define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = lshr <2 x i8> <i8 -1, i8 -1>, %a0
  ret <2 x i8> %v0
}
','  v128.const 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 0
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 0
  i32.const -1
  local.get 0
  i8x16.extract_lane_u 1
  i32.const 7
  i32.and
  i32.shr_u
  i8x16.replace_lane 1','','{}','define <4 x i8> @f(<4 x i8> noundef %a0, <4 x i8> %a1, <4 x i8> %a2, <4 x i4> %a3, <4 x i4> %a4) {
  %v0 = sdiv <4 x i8> %a0, %a1
  %1 = or <4 x i4> %a3, <i4 0, i4 0, i4 0, i4 -7>
  %v2 = zext <4 x i4> %1 to <4 x i8>
  %v3 = lshr <4 x i8> <i8 0, i8 -1, i8 0, i8 -1>, %v2
  %v7 = srem <4 x i8> %v3, %a0
  %v8 = srem <4 x i8> %a2, %a0
  call void @use.v4i8(<4 x i8> %v8)
  %v9 = or <4 x i8> %v8, %v7
  call void @use.v4i8(<4 x i8> %v9)
  %v10 = mul <4 x i8> %v0, %a0
  call void @use.v4i8(<4 x i8> %v10)
  %v11 = add <4 x i8> %v10, %v7
  ret <4 x i8> %v11
}

declare void @use.v4i8(<4 x i8>)
','[]','{"score": 125, "reasons": ["the code gives a wrong value or traps", "it shows on ordinary types", "it needs no poison or undef constant", "it needs no floating point", "it shows in the default pipeline", "it needs no CPU flags", "it is a recent regression"], "factors": ["default-cpu", "default-pipeline", "no-floats", "ordinary-constants", "ordinary-types", "regression", "wrong-value"], "caveats": []}','','','["0aaf9bf5ca7b1457"]',NULL,'{}',' | wrong value | shift | irregular vector','wrong value | shift | irregular vector','',0,'',0,'{"aspect": "value"}','[]','{}','[]');
INSERT INTO "findings" VALUES(15,'crash|llc||SIGSEGV|add shufflevector odd length vector','crash','llvm','wasm32','wasm32 crashes on sub, shufflevector, add on <1 x i8>: SIGSEGV','wontfix',2,4,0,'','','14.0.6','["aarch64", "riscv64", "arm", "s390x"]','["14.0.6"]',NULL,'2026-12-26T12:05:14+00:00','2026-12-26T12:05:14+00:00',1,NULL,'','Only on 14','14',0,'-mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2','/usr/lib/llvm-14/bin/llc -mtriple=wasm32-unknown-unknown -mattr=+simd128 -O2 case.ll -o -','random','execution','','','SIGSEGV','WebAssembly Instruction Selection','SIGSEGV (in WebAssembly Instruction Selection)',NULL,NULL,NULL,'[]','define <1 x i8> @f(<2 x i8> %a0) {
  %v0 = sub <2 x i8> %a0, %a0
  %v1 = shufflevector <2 x i8> %v0, <2 x i8> undef, <1 x i32> zeroinitializer
  %v2 = shufflevector <2 x i8> %v0, <2 x i8> undef, <1 x i32> zeroinitializer
  %v3 = add <1 x i8> %v1, %v2
  ret <1 x i8> %v3
}
','Stack dump:
1.	Running pass ''Function Pass Manager'' on module ''<stdin>''.
2.	Running pass ''WebAssembly Instruction Selection'' on function ''@f0''
Stack dump without symbol names (ensure you have llvm-symbolizer in your PATH or set the environment var `LLVM_SYMBOLIZER_PATH` to point to it):
/lib/x86_64-linux-gnu/libLLVM-14.so.1(_ZN4llvm3sys15PrintStackTraceERNS_11raw_ostreamEi+0x31)[0x7fdf796a5291]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(_ZN4llvm3sys17RunSignalHandlersEv+0xee)[0x7fdf796a2fbe]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(+0xea57c6)[0x7fdf796a57c6]
/lib/x86_64-linux-gnu/libc.so.6(+0x3c050)[0x7fdf7825a050]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(_ZNK4llvm3EVT21getExtendedSizeInBitsEv+0x5)[0x7fdf79c76575]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(+0x152db26)[0x7fdf79d2db26]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(+0x14faa5c)[0x7fdf79cfaa5c]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(+0x14d857f)[0x7fdf79cd857f]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(_ZN4llvm12SelectionDAG7CombineENS_12CombineLevelEPNS_9AAResultsENS_10CodeGenOpt5LevelE+0xfad)[0x7fdf79cd50ad]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(_ZN4llvm16SelectionDAGISel17CodeGenAndEmitDAGEv+0xf6)[0x7fdf79ec0b96]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(_ZN4llvm16SelectionDAGISel20SelectAllBasicBlocksERKNS_8FunctionE+0x1788)[0x7fdf79ec0498]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(_ZN4llvm16SelectionDAGISel20runOnMachineFunctionERNS_15MachineFunctionE+0x8d9)[0x7fdf79ebe009]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(_ZN4llvm19MachineFunctionPass13runOnFunctionERNS_8FunctionE+0x12e)[0x7fdf79a2d8de]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(_ZN4llvm13FPPassManager13runOnFunctionERNS_8FunctionE+0x3a0)[0x7fdf797dff90]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(_ZN4llvm13FPPassManager11runOnModuleERNS_6ModuleE+0x33)[0x7fdf797e7583]
/lib/x86_64-linux-gnu/libLLVM-14.so.1(_ZN4llvm6legacy15PassManagerImpl3runERNS_6ModuleE+0x946)[0x7fdf797e0b36]
/usr/lib/llvm-14/bin/llc(main+0x2350)[0x410c10]
/lib/x86_64-linux-gnu/libc.so.6(+0x2724a)[0x7fdf7824524a]
/lib/x86_64-linux-gnu/libc.so.6(__libc_start_main+0x85)[0x7fdf78245305]
/usr/lib/llvm-14/bin/llc(_start+0x21)[0x40ba91]','','{}','define <1 x i4> @f(<16 x i8> noundef %a0) {
  %v0 = sub <16 x i8> %a0, %a0
  %v1 = shufflevector <16 x i8> %v0, <16 x i8> undef, <1 x i32> <i32 2>
  %v2 = shufflevector <16 x i8> %v0, <16 x i8> undef, <1 x i32> <i32 2>
  %v3 = ashr <1 x i8> %v1, %v2
  %v4 = trunc <1 x i8> %v3 to <1 x i4>
  ret <1 x i4> %v4
}
','[]','{"score": 85, "reasons": ["the compiler crashes or hangs", "it needs no poison or undef constant", "it needs no floating point", "it shows in the default pipeline", "it needs no CPU flags", "it is a recent regression"], "factors": ["crash-or-hang", "default-cpu", "default-pipeline", "no-floats", "ordinary-constants", "regression"], "caveats": []}','','','[]',NULL,'{"22.1.2": "good", "12.0.1": "good"}',' | signal | add shufflevector | odd length vector','signal | add shufflevector | odd length vector','',0,'',2,'{"breakdown": "signal", "message": "SIGSEGV"}','[]','{"widths": "With another width in place of `i8`, and constants to match, it also fails at `i3`, `i5`, `i12` and `i16`, but does not fail at `i32` or `i64`."}','[]');
INSERT INTO "findings" VALUES(23,'miscompile|opt|instcombine||icmp shufflevector vector|undef','miscompile','llvm','opt','instcombine miscompiles shufflevector, icmp on <4 x i8>: adds poison, given undef','new',3,2,1,'','','14.0.6','[]','["14.0.6"]',NULL,'2026-12-26T12:06:25+00:00','2026-12-26T12:06:55+00:00',1,NULL,'','','14',0,'-passes=instcombine','/usr/lib/llvm-14/bin/opt -passes=instcombine -S case.ll -o -','splat-compare','refinement','','','poison','instcombine','input: <4 x i8> <i8 poison, i8 0, i8 poison, i8 3>; expect: <4 x i1> <i1 poison, i1 poison, i1 poison, i1 undef>; got: <4 x i1> <i1 poison, i1 poison, i1 poison, i1 poison>; wrong lanes: 3; poison began at %1 = icmp; the source was cross-checked with the constant folder, the output was cross-checked with the constant folder','<4 x i8> <i8 poison, i8 0, i8 poison, i8 3>','<4 x i1> <i1 poison, i1 poison, i1 poison, i1 undef>','<4 x i1> <i1 poison, i1 poison, i1 poison, i1 poison>','[3]','define <4 x i1> @f(<4 x i8> %a0) {
  %v0 = shufflevector <4 x i8> %a0, <4 x i8> undef, <4 x i32> <i32 0, i32 0, i32 0, i32 7>
  %v1 = icmp eq <4 x i8> %v0, zeroinitializer
  ret <4 x i1> %v1
}
','define <4 x i1> @f(<4 x i8> %a0) {
  %1 = icmp eq <4 x i8> %a0, zeroinitializer
  %v1 = shufflevector <4 x i1> %1, <4 x i1> poison, <4 x i32> zeroinitializer
  ret <4 x i1> %v1
}
','define <4 x i1> @f(<4 x i8> %a0) {
  %1 = icmp eq <4 x i8> %a0, zeroinitializer
  %v1 = shufflevector <4 x i1> %1, <4 x i1> poison, <4 x i32> zeroinitializer
  ret <4 x i1> %v1
}
','{}','define <8 x i64> @f(<8 x i64> %a0, <8 x i64> %a1, <8 x i64> %a2, <8 x i64> %a3) {
  %v0 = shufflevector <8 x i64> %a0, <8 x i64> undef, <8 x i32> <i32 0, i32 0, i32 0, i32 11, i32 0, i32 0, i32 0, i32 0>
  %v1 = icmp eq <8 x i64> %v0, <i64 256, i64 256, i64 256, i64 256, i64 256, i64 256, i64 256, i64 256>
  %v2 = icmp slt <8 x i64> %a1, %a2
  %v3 = and <8 x i1> %v1, %v2
  %v4 = select <8 x i1> %v3, <8 x i64> %a1, <8 x i64> %a3
  ret <8 x i64> %v4
}
','[]','{"score": 26, "reasons": ["it adds poison or undefined behaviour", "it shows on ordinary types", "it needs no floating point", "it is in opt, which serves every machine", "it shows in the default pipeline", "it needs no CPU flags", "ranked lower: it needs undef, which LLVM is moving away from"], "factors": ["default-cpu", "default-pipeline", "middle-end", "no-floats", "ordinary-types", "poison"], "caveats": ["undef"]}','','0aaf9bf5ca7b1457','["0aaf9bf5ca7b1457"]',NULL,'{"22.1.2": "good", "12.0.1": "bad", "11.1.0": "bad", "10.0.0": "good"}',' | instcombine | new poison | icmp shufflevector | undef | vector','instcombine | new poison | icmp shufflevector | undef | vector','',0,'',2,'{"aspect": "poison"}','["poison began at %1 = icmp", "the source was cross-checked with the constant folder, the output was cross-checked with the constant folder"]','{"widths": "With another width in place of `i8`, and constants to match, it also fails at `i3`, `i5`, `i12`, `i16`, `i32` and `i64`.", "repair": "The output is right after freezing `%a0` where `%1 = icmp` uses it (proved with Z3)."}','[]');
CREATE TABLE footprints (
        finding INTEGER NOT NULL REFERENCES findings, footprint TEXT NOT NULL, UNIQUE (finding, footprint)
    );
CREATE TABLE forms (finding INTEGER NOT NULL REFERENCES findings, ir TEXT NOT NULL, UNIQUE (finding, ir));
INSERT INTO "forms" VALUES(4,'define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1) {
  %v0 = call <2 x i8> @llvm.fshr.v2i8(<2 x i8> %a0, <2 x i8> splat (i8 -1), <2 x i8> %a1)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshr.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
');
INSERT INTO "forms" VALUES(11,'define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = lshr <2 x i8> splat (i8 -1), %a0
  ret <2 x i8> %v0
}
');
INSERT INTO "forms" VALUES(15,'define <1 x i8> @f(<2 x i8> %a0) {
  %v0 = sub <2 x i8> %a0, %a0
  %v1 = shufflevector <2 x i8> %v0, <2 x i8> undef, <1 x i32> zeroinitializer
  %v2 = shufflevector <2 x i8> %v0, <2 x i8> undef, <1 x i32> zeroinitializer
  %v3 = add <1 x i8> %v1, %v2
  ret <1 x i8> %v3
}
');
INSERT INTO "forms" VALUES(23,'define <4 x i1> @f(<4 x i8> %a0) {
  %v0 = shufflevector <4 x i8> %a0, <4 x i8> undef, <4 x i32> <i32 0, i32 0, i32 0, i32 7>
  %v1 = icmp eq <4 x i8> %v0, zeroinitializer
  ret <4 x i1> %v1
}
');
CREATE TABLE pending (
        id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, suspect TEXT NOT NULL, hits INTEGER NOT NULL
    );
INSERT INTO "pending" VALUES(87,'nobody 0 0','{"toolchain": "14", "target": "wasm32", "flags": ["-mtriple=wasm32-unknown-unknown", "-mattr=+simd128", "-O2", "-verify-machineinstrs"], "oracle": "execution", "older": null, "inject": "", "ir": "define <4 x i1> @f(<4 x i16> %a0, <4 x i16> %a1) {\n  %v0 = lshr <4 x i16> <i16 -1, i16 -1, i16 -32768, i16 -1>, %a1\n  %v1 = and <4 x i16> %a0, %v0\n  %v2 = icmp sgt <4 x i16> %v1, %a0\n  ret <4 x i1> %v2\n}\n", "input": "<4 x i16> <i16 -2, i16 -32768, i16 16384, i16 -32768>, <4 x i16> <i16 3, i16 13, i16 6, i16 9>", "pattern": "random", "baseline": null, "cluster": ["miscompile", "wasm32|execution|value", false, false]}',2);
INSERT INTO "pending" VALUES(88,'nobody 0 0','{"toolchain": "14", "target": "wasm32", "flags": ["-mtriple=wasm32-unknown-unknown", "-mattr=+simd128", "-O2"], "oracle": "execution", "older": null, "inject": "", "ir": "define <2 x i8> @f(<2 x i8> %a0) {\n  %v0 = lshr <2 x i8> splat (i8 -1), %a0\n  ret <2 x i8> %v0\n}\n", "input": "<2 x i8> <i8 0, i8 1>", "pattern": "replay", "baseline": null, "build": "0aaf9bf5ca7b1457", "baseline_build": null, "presence": null, "crash": null, "cluster": ["miscompile", "wasm32|execution|value", false, false]}',1);
CREATE TABLE runs (
        id INTEGER PRIMARY KEY, started TEXT NOT NULL, ended TEXT, command TEXT NOT NULL, summary TEXT NOT NULL
    );
INSERT INTO "runs" VALUES(1,'2026-12-26T12:04:10+00:00','2026-12-26T12:07:32+00:00','fuzz run --corpus empty --db findings.db --json --minutes 3 --llvm 14','{"cases": 13800, "seed": 313817500, "new_findings": 25, "new_ids": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25], "llvm": ["14.0.6"], "seconds": 202.1, "stopped_early": false, "verdicts": {"opt": {"miscompile": 11, "crash": 1, "missed-fold": 16, "unknown": 274, "unsupported": 1, "tested": 348, "correct": 10149}, "wasm32": {"miscompile": 44, "crash": 1, "hang": 2, "missed-fold": 84, "unknown": 177, "unsupported": 21, "tested": 8271}, "aarch64": {"miscompile": 17, "crash": 1, "missed-fold": 70, "unknown": 177, "unsupported": 21, "tested": 8314}}, "verdicts_by_llvm": {"14.0.6": {"miscompile": 72, "crash": 3, "hang": 2, "missed-fold": 170, "unknown": 628, "unsupported": 43, "tested": 16933, "correct": 10149}}, "verdicts_by_pattern": {"random": {"miscompile": 41, "crash": 3, "hang": 1, "unknown": 399, "unsupported": 1, "tested": 11878, "correct": 6958}, "mutate": {"miscompile": 25, "hang": 1, "unknown": 162, "tested": 3372, "correct": 1991}, "funnel-shift": {"miscompile": 3, "missed-fold": 13, "unknown": 20, "tested": 425, "correct": 424}, "splat-compare": {"miscompile": 3, "missed-fold": 37, "unknown": 7, "tested": 491, "correct": 548}, "sink-bitselect": {"missed-fold": 47, "unknown": 22, "tested": 303, "correct": 33}, "extract-bitcast-splat": {"missed-fold": 16, "unsupported": 42, "tested": 184, "correct": 181}, "sink-splat-shift": {"missed-fold": 57, "unknown": 18, "tested": 280, "correct": 14}}, "reference": {"tested": 174, "correct": 13626}, "proofs": {"proved": 7540, "unproved": 239}, "undecided": {"opt: no fault on 64 inputs, but Z3 gave up (canceled)": 265, "wasm32: it compiles, but no input was found on which it is defined": 172, "aarch64: it compiles, but no input was found on which it is defined": 172, "wasm32: scalable vectors, which go only to opt and, from LLVM 14, to riscv64 with +v": 21, "aarch64: scalable vectors, which go only to opt and, from LLVM 14, to riscv64 with +v": 21, "opt: the source is always undefined within calls that return": 9, "wasm32: it compiles, but it does not link: wasm-ld: error: /0.o: undefined symbol: __muloti4": 5, "aarch64: it compiles, but it does not link: ld.lld: error: undefined symbol: __muloti4": 5, "opt: opt emits load of <4 x i4>": 1}, "failures": {"dropped": 0, "repeats": 242}, "pending": 1, "errors": 0, "cpu_by_stage": {"triage": 102.04, "refinement": 76.3, "llc": 53.55, "llc for callers": 23.16, "print and parse": 22.06, "generation": 20.53, "emulation": 12.95, "opt": 11.4, "evaluation": 10.7, "other": 9.84, "link": 8.23, "reference optimizer": 0.65}, "cpu_by_target": {"opt": 97.66, "wasm32": 73.56, "aarch64": 50.67, "reference": 5.28}, "cpu_by_pattern": {"random": 146.19, "mutate": 49.19, "funnel-shift": 9.15, "splat-compare": 8.24, "sink-bitselect": 6.93, "sink-splat-shift": 4.94, "extract-bitcast-splat": 2.53}}');
CREATE INDEX duplicates ON findings (duplicate_of) WHERE duplicate_of IS NOT NULL;
CREATE INDEX shelves ON catalogue (image, component)
    ;
CREATE INDEX causes ON findings (cause);
CREATE INDEX shapes ON findings (shape);
CREATE INDEX cures ON findings (cure) WHERE cure_is_enough
    ;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('pending',88);
COMMIT;
