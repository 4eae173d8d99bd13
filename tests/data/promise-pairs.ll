; Pairs about promises, callees and loops, each after its verdict. The verdicts are model-labelled from the LangRef.

; miscompile: a loop without memory goes wrong at its 200th trip
define i32 @src(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %i
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %more
}
define i32 @tgt(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %capped = call i32 @llvm.umin.i32(i32 %i, i32 199)
  %more = add i32 %sum, %capped
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %more
}

; miscompile: the target spins
define i8 @src(i8 %x) {
  ret i8 %x
}
define i8 @tgt(i8 %x) {
entry:
  %is = icmp eq i8 %x, 7
  br i1 %is, label %spin, label %exit
spin:
  br label %spin
exit:
  ret i8 %x
}

; miscompile: the target spins on one rare value
define i32 @src(i32 %x) {
  ret i32 %x
}
define i32 @tgt(i32 %x) {
entry:
  %is = icmp eq i32 %x, 305419896
  br i1 %is, label %spin, label %exit
spin:
  br label %spin
exit:
  ret i32 %x
}

; miscompile: the target's counter steps over its end
define void @src(i64 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i8 0, ptr %p
  %next = add i64 %i, 2
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt(i64 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i8 0, ptr %p
  %next = add i64 %i, 2
  %again = icmp ne i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; tested: a target that only takes long is no miscompile
define i32 @src(i32 noundef %n) {
  ret i32 %n
}
define i32 @tgt(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ne i32 %i, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %i
}

; miscompile: a stored value loses its freeze
define void @src(ptr %p) {
  %f = freeze i8 undef
  store i8 %f, ptr %p
  ret void
}
define void @tgt(ptr %p) {
  store i8 undef, ptr %p
  ret void
}

; tested: a callee's readonly may be dropped
declare void @g(ptr)
define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @g(ptr readonly %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @g(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

; miscompile: tail is added to a call that gets an alloca
declare void @g(ptr)
define void @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @g(ptr %a)
  ret void
}
define void @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  tail call void @g(ptr %a)
  ret void
}

; miscompile: a store to an alloca that a callee has kept is dropped
declare void @g(ptr)
declare void @h()
define void @src() {
  %a = alloca i8
  store i8 0, ptr %a
  call void @g(ptr %a)
  store i8 1, ptr %a
  call void @h()
  ret void
}
define void @tgt() {
  %a = alloca i8
  store i8 0, ptr %a
  call void @g(ptr %a)
  call void @h()
  ret void
}

; unsupported: zeroext is dropped from a result
define zeroext i8 @src(i8 %x) {
  ret i8 %x
}
define i8 @tgt(i8 %x) {
  ret i8 %x
}

; unsupported: the function's convention changes
define i8 @src(i8 %x) {
  ret i8 %x
}
define fastcc i8 @tgt(i8 %x) {
  ret i8 %x
}

; unsupported: the source of a memcpy is said not to be read
define void @src(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false)
  ret void
}
define void @tgt(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr writeonly %q, i64 1, i1 false)
  ret void
}

; unknown: an internal function is specialised for its only caller
define internal i8 @src(i8 %x) {
  ret i8 %x
}
define internal i8 @tgt(i8 %x) {
  ret i8 3
}
define i8 @caller() {
  %r = call i8 @src(i8 3)
  ret i8 %r
}

; correct: canonicalize may go before arithmetic that flushes too
define float @src(float nofpclass(nan) %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %c = call float @llvm.canonicalize.f32(float %x)
  %r = call nnan float @llvm.floor.f32(float %c)
  ret float %r
}
define float @tgt(float nofpclass(nan) %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call nnan float @llvm.floor.f32(float %x)
  ret float %r
}

; miscompile: ninf is added to a cast that can overflow
define half @src(i32 %x) {
  %r = sitofp i32 %x to half
  ret half %r
}
define half @tgt(i32 %x) {
  %r = sitofp ninf i32 %x to half
  ret half %r
}

; tested: a masked load becomes a load of its own alignment
declare <2 x i16> @llvm.masked.load.v2i16.p0(ptr, i32, <2 x i1>, <2 x i16>)
define <2 x i16> @src(ptr dereferenceable(4) %p, <2 x i1> %on, <2 x i16> %other) {
  %r = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr %p, i32 2, <2 x i1> %on, <2 x i16> %other)
  ret <2 x i16> %r
}
define <2 x i16> @tgt(ptr dereferenceable(4) %p, <2 x i1> %on, <2 x i16> %other) {
  %all = load <2 x i16>, ptr %p, align 2
  %r = select <2 x i1> %on, <2 x i16> %all, <2 x i16> %other
  ret <2 x i16> %r
}

; miscompile: a masked load becomes a load of a greater alignment
declare <2 x i16> @llvm.masked.load.v2i16.p0(ptr, i32, <2 x i1>, <2 x i16>)
define <2 x i16> @src(ptr dereferenceable(4) %p, <2 x i1> %on, <2 x i16> %other) {
  %r = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr %p, i32 2, <2 x i1> %on, <2 x i16> %other)
  ret <2 x i16> %r
}
define <2 x i16> @tgt(ptr dereferenceable(4) %p, <2 x i1> %on, <2 x i16> %other) {
  %all = load <2 x i16>, ptr %p, align 4
  %r = select <2 x i1> %on, <2 x i16> %all, <2 x i16> %other
  ret <2 x i16> %r
}
