; Each @src_X has its @tgt_X. A name ends in the verdict, which is model-labelled from the LangRef.
%pixel = type { i8, i32, [2 x i16] }
@cell = global i32 1
@table = private unnamed_addr constant [4 x i16] [i16 3, i16 5, i16 7, i16 9]

declare void @g()
declare void @use(ptr)
declare void @look(ptr readonly)
declare i32 @next()
declare void @returns() willreturn nounwind

define i32 @src_alloca_correct(ptr noundef %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %q = load ptr, ptr %a
  %v = load i32, ptr %q
  ret i32 %v
}
define i32 @tgt_alloca_correct(ptr noundef %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i8 @src_uninitialized_correct() {
  %a = alloca i8
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_uninitialized_correct() {
  ret i8 7
}

define i8 @src_dead_miscompile(i8 %x) {
  ret i8 %x
}
define i8 @tgt_dead_miscompile(i8 %x) {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 %x, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i64 @src_stack_address_unknown() {
  %a = alloca i8
  %v = ptrtoint ptr %a to i64
  ret i64 %v
}
define i64 @tgt_stack_address_unknown() {
  %b = alloca i8
  %a = alloca i8
  %v = ptrtoint ptr %a to i64
  ret i64 %v
}

define i16 @src_field_correct(ptr %p) {
  %q = getelementptr inbounds %pixel, ptr %p, i64 1, i32 2, i64 1
  %v = load i16, ptr %q
  ret i16 %v
}
define i16 @tgt_field_correct(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 22
  %v = load i16, ptr %q
  ret i16 %v
}

define i24 @src_padded_correct(ptr %p) {
  %q = getelementptr i24, ptr %p, i8 1
  %v = load i24, ptr %q
  ret i24 %v
}
define i24 @tgt_padded_correct(ptr %p) {
  %q = getelementptr i8, ptr %p, i8 4
  %v = load i24, ptr %q
  ret i24 %v
}

define void @src_aggregate_correct(ptr %p) {
  %s = load [2 x i8], ptr %p
  %x = extractvalue [2 x i8] %s, 0
  %t = insertvalue [2 x i8] %s, i8 %x, 1
  store [2 x i8] %t, ptr %p
  ret void
}
define void @tgt_aggregate_correct(ptr %p) {
  %x = load i8, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %q
  ret void
}

define i16 @src_table_correct(i2 %i) {
  %w = zext i2 %i to i16
  %q = getelementptr inbounds [4 x i16], ptr @table, i16 0, i16 %w
  %v = load i16, ptr %q
  ret i16 %v
}
define i16 @tgt_table_correct(i2 %i) {
  %w = zext i2 %i to i16
  %d = shl i16 %w, 1
  %v = add i16 %d, 3
  ret i16 %v
}

define i32 @src_initializer_miscompile() {
  %v = load i32, ptr @cell
  ret i32 %v
}
define i32 @tgt_initializer_miscompile() {
  ret i32 1
}

define i32 @src_argument_is_global_miscompile(ptr %p) {
  store i32 1, ptr @cell
  store i32 2, ptr %p
  %v = load i32, ptr @cell
  ret i32 %v
}
define i32 @tgt_argument_is_global_miscompile(ptr %p) {
  store i32 1, ptr @cell
  store i32 2, ptr %p
  ret i32 1
}

define i8 @src_rare_distance_miscompile(ptr %p, ptr %q) {
  %far = getelementptr i8, ptr %p, i64 777
  store i8 1, ptr %far
  store i8 2, ptr %q
  %v = load i8, ptr %far
  ret i8 %v
}
define i8 @tgt_rare_distance_miscompile(ptr %p, ptr %q) {
  %far = getelementptr i8, ptr %p, i64 777
  store i8 1, ptr %far
  store i8 2, ptr %q
  ret i8 1
}

define i8 @src_noalias_tested(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_noalias_tested(ptr noalias %p, ptr %q) {
  store i8 2, ptr %q
  store i8 1, ptr %p
  ret i8 1
}

define i8 @src_metadata_tested(ptr %p, ptr %q) {
  store i8 1, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_metadata_tested(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !0
  %v = load i8, ptr %q, !noalias !0
  ret i8 %v
}

define void @src_invented_store_tested(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
define void @tgt_invented_store_tested(ptr %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

define void @src_readonly_miscompile(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_readonly_miscompile(ptr %p) memory(readwrite, argmem: read) {
  store i8 1, ptr %p
  ret void
}

define ptr @src_inbounds_miscompile(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  ret ptr %q
}
define ptr @tgt_inbounds_miscompile(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %q
}

define i8 @src_select_correct(ptr %p, ptr %q, i1 noundef %c) {
  %x = load i8, ptr %p
  %y = load i8, ptr %q
  %v = select i1 %c, i8 %x, i8 %y
  ret i8 %v
}
define i8 @tgt_select_correct(ptr %p, ptr %q, i1 noundef %c) {
  %s = select i1 %c, ptr %p, ptr %q
  %v = load i8, ptr %s
  ret i8 %v
}

define i32 @src_two_levels_miscompile(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i32, ptr %q
  ret i32 %v
}
define i32 @tgt_two_levels_miscompile(ptr %p) {
  %q = load ptr, ptr %p
  %w = load i16, ptr %q
  %v = zext i16 %w to i32
  ret i32 %v
}

define void @src_memcpy_correct(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_memcpy_correct(ptr %p, ptr %q) {
  %v = load <4 x i8>, ptr %q, align 1
  store <4 x i8> %v, ptr %p, align 1
  ret void
}

define void @src_memmove_miscompile(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}
define void @tgt_memmove_miscompile(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

define void @src_memset_correct(ptr %p) {
  call void @llvm.memset.p0.i32(ptr align 2 %p, i8 1, i32 2, i1 false)
  ret void
}
define void @tgt_memset_correct(ptr %p) {
  store i16 257, ptr %p
  ret void
}

define <2 x i8> @src_masked_miscompile(ptr %p, <2 x i1> %m) {
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, i32 1, <2 x i1> %m, <2 x i8> zeroinitializer)
  ret <2 x i8> %v
}
define <2 x i8> @tgt_masked_miscompile(ptr %p, <2 x i1> %m) {
  %all = load <2 x i8>, ptr %p, align 1
  %v = select <2 x i1> %m, <2 x i8> %all, <2 x i8> zeroinitializer
  ret <2 x i8> %v
}

define <2 x i16> @src_gather_correct(ptr %p) {
  %q = getelementptr i16, ptr %p, <2 x i32> <i32 1, i32 0>
  %v = call <2 x i16> @llvm.masked.gather.v2i16.v2p0(<2 x ptr> align 2 %q, <2 x i1> splat (i1 true), <2 x i16> poison)
  ret <2 x i16> %v
}
define <2 x i16> @tgt_gather_correct(ptr %p) {
  %q = getelementptr i16, ptr %p, i32 1
  %v = call <2 x i16> @llvm.experimental.vp.strided.load.v2i16.p0.i8(ptr %q, i8 -2, <2 x i1> splat (i1 true), i32 2)
  ret <2 x i16> %v
}

define void @src_scatter_order_correct(ptr %p) {
  %q = getelementptr i8, ptr %p, <2 x i8> zeroinitializer
  call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> <i8 1, i8 2>, <2 x ptr> %q, i32 1, <2 x i1> splat (i1 true))
  ret void
}
define void @tgt_scatter_order_correct(ptr %p) {
  call void @llvm.masked.compressstore.v2i8(<2 x i8> <i8 1, i8 2>, ptr %p, <2 x i1> <i1 false, i1 true>)
  ret void
}

define void @src_length_miscompile(ptr %p, <4 x i8> %v) {
  call void @llvm.vp.store.v4i8.p0(<4 x i8> %v, ptr %p, <4 x i1> splat (i1 true), i32 3)
  ret void
}
define void @tgt_length_miscompile(ptr %p, <4 x i8> %v) {
  store <4 x i8> %v, ptr %p
  ret void
}

define <2 x i8> @src_deinterleave_correct(<4 x i8> %v) {
  %s = call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2.v4i8(<4 x i8> %v)
  %r = extractvalue { <2 x i8>, <2 x i8> } %s, 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_deinterleave_correct(<4 x i8> %v) {
  %r = shufflevector <4 x i8> %v, <4 x i8> poison, <2 x i32> <i32 1, i32 3>
  ret <2 x i8> %r
}

define void @src_histogram_correct(ptr %p) {
  %q = getelementptr i8, ptr %p, <2 x i8> zeroinitializer
  call void @llvm.experimental.vector.histogram.add.v2p0.i8(<2 x ptr> %q, i8 3, <2 x i1> splat (i1 true))
  ret void
}
define void @tgt_histogram_correct(ptr %p) {
  %v = load i8, ptr %p
  %w = add i8 %v, 6
  store i8 %w, ptr %p
  ret void
}

define void @src_seen_store_miscompile(ptr %p) {
  store i8 1, ptr %p
  call void @g()
  store i8 2, ptr %p
  ret void
}
define void @tgt_seen_store_miscompile(ptr %p) {
  call void @g()
  store i8 2, ptr %p
  ret void
}

define void @src_unseen_store_tested(ptr noalias %p) {
  store i8 1, ptr %p
  call void @g()
  store i8 2, ptr %p
  ret void
}
define void @tgt_unseen_store_tested(ptr noalias %p) {
  call void @g()
  store i8 2, ptr %p
  ret void
}

define i8 @src_escaped_miscompile() {
  %a = alloca i8
  store i8 5, ptr %a
  call void @use(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_escaped_miscompile() {
  %a = alloca i8
  store i8 5, ptr %a
  call void @use(ptr %a)
  ret i8 5
}

define void @src_given_bytes_miscompile() {
  %a = alloca i8
  store i8 5, ptr %a
  call void @look(ptr %a)
  ret void
}
define void @tgt_given_bytes_miscompile() {
  %a = alloca i8
  store i8 6, ptr %a
  call void @look(ptr %a)
  ret void
}

define void @src_other_alloca_tested() {
  %unused = alloca i64
  %a = alloca i8
  store i8 5, ptr %a
  call void @use(ptr %a)
  ret void
}
define void @tgt_other_alloca_tested() {
  %a = alloca i8
  store i8 5, ptr %a
  call void @use(ptr %a)
  ret void
}

define i32 @src_result_miscompile() {
  %x = call i32 @next()
  %y = call i32 @next()
  ret i32 %y
}
define i32 @tgt_result_miscompile() {
  %x = call i32 @next()
  %y = call i32 @next()
  ret i32 %x
}

define i8 @src_above_willreturn_correct(i8 %x) {
  call void @returns()
  %r = udiv i8 9, %x
  ret i8 %r
}
define i8 @tgt_above_willreturn_correct(i8 %x) {
  %r = udiv i8 9, %x
  call void @returns()
  ret i8 %r
}

define void @src_added_willreturn_tested() {
  call void @g()
  ret void
}
define void @tgt_added_willreturn_tested() {
  call void @g() willreturn
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
