; Loads that keep their value, and near misses. Each loop runs to a limit that it loads every time.
@limit = global i32 0
@other = global i32 0
@sealed = internal global i32 0
@unwritten = internal global i32 0
@fixed = constant i32 5
@slot = global ptr null
@alias = alias i32, ptr @limit
declare void @unknown()
declare void @keeps(ptr)
declare void @borrows(ptr captures(none))
declare void @fills(ptr captures(none), ptr readonly captures(none)) memory(argmem: readwrite)
declare void @allocates() memory(inaccessiblemem: readwrite)
declare i32 @length(ptr) memory(argmem: read)
declare void @llvm.experimental.noalias.scope.decl(metadata)
define void @sets_sealed(i32 %x) {
  store i32 %x, ptr @sealed
  ret void
}
define void @sets_other() {
  store i32 1, ptr @other
  ret void
}
define linkonce_odr void @replaceable() {
  ret void
}
define void @sets_second(ptr %first, ptr %second, i1 %again) {
  br i1 %again, label %swap, label %set
swap:
  call void @sets_second(ptr %first, ptr %second, i1 false)
  ret void
set:
  store i32 1, ptr %second
  ret void
}
define void @calls_on(ptr %first, ptr %second) {
  call void @sets_second(ptr %second, ptr %first, i1 true)
  ret void
}

define void @arguments_may_alias(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @limit_is_noalias(ptr noalias %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect: backedge_count(%loop, %limit)
; expect-not: clobber(%limit, _, _)

define void @based_on_noalias(ptr noalias %p, ptr %q, i1 %c) {
entry:
  %either = select i1 %c, ptr %p, ptr %q
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %either
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @noalias_through_memory(ptr noalias %p) {
entry:
  store ptr %p, ptr @slot
  %q = load ptr, ptr @slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @noalias_through_integer(ptr noalias %p) {
entry:
  %bits = ptrtoint ptr %p to i64
  %q = inttoptr i64 %bits to ptr
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @two_globals(i1 %c) {
entry:
  %either = select i1 %c, ptr @other, ptr @sealed
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @limit
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %either
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect: backedge_count(%loop, %limit)
; expect-not: clobber(%limit, _, _)

define void @alias_of_global() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @limit
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr @alias
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @global_and_argument(ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @limit
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @sealed_global_and_argument(ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @sealed
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect: backedge_count(%loop, %limit)
; expect-not: clobber(%limit, _, _)

define void @sealed_global_and_callback() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @sealed
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @unknown()
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @unwritten_global() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @unwritten
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @unknown()
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect-not: impossible_edge(%loop, %body)

define void @constant_global() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @fixed
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @unknown()
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)

define void @stack_slot(i32 %n) {
entry:
  %p = alloca i32
  store i32 %n, ptr %p
  call void @borrows(ptr %p)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @unknown()
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect: backedge_count(%loop, %limit)
; expect-not: clobber(%limit, _, _)

define void @stack_slot_let_out() {
entry:
  %p = alloca i32
  call void @keeps(ptr %p)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @unknown()
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @stack_slot_lent_in_the_loop() {
entry:
  %p = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @borrows(ptr %p)
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @volatile_limit() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load volatile i32, ptr @limit
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)

define void @another_thread(ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @sealed
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  %flag = load atomic i32, ptr %q acquire, align 4
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %flag)

define void @array_after_length(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  %index = zext i32 %i to i64
  %first = getelementptr i8, ptr %p, i64 4
  %item = getelementptr i32, ptr %first, i64 %index
  store i32 %i, ptr %item
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect: backedge_count(%loop, %limit)
; expect-not: clobber(%limit, _, _)

define void @array_over_length(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  %index = zext i32 %i to i64
  %first = getelementptr i8, ptr %p, i64 3
  %item = getelementptr i32, ptr %first, i64 %index
  store i32 %i, ptr %item
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#3)

define void @index_may_be_negative(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  %index = sext i32 %i to i64
  %first = getelementptr i8, ptr %p, i64 8
  %item = getelementptr i32, ptr %first, i64 %index
  store i32 %i, ptr %item
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#3)
; expect: carried_dependence(%loop, %body#3, %limit, flow, unknown)

define void @types_differ(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p, !tbaa !4
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q, !tbaa !5
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect: backedge_count(%loop, %limit)
; expect-not: clobber(%limit, _, _)

define void @bytes_alias_all(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p, !tbaa !4
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q, !tbaa !6
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @fields_differ(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p, !tbaa !8
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q, !tbaa !9
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect: backedge_count(%loop, %limit)
; expect-not: clobber(%limit, _, _)

define void @field_and_its_type(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p, !tbaa !9
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q, !tbaa !4
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @types_of_another_language(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p, !tbaa !4
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q, !tbaa !12
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @scope_around_the_loop(ptr %p, ptr %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !15)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p, !alias.scope !15
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q, !noalias !15
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect: backedge_count(%loop, %limit)
; expect-not: clobber(%limit, _, _)

define void @scope_of_one_iteration(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p, !alias.scope !17
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q, !noalias !17
  call void @llvm.experimental.noalias.scope.decl(metadata !17)
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)
; expect-not: invariant(%body#1, %loop)

define void @marked_invariant(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr %p, !invariant.load !{}
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @unknown()
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect: backedge_count(%loop, %limit)
; expect-not: clobber(%limit, _, _)

define void @callee_writes_another_global() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @limit
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @sets_other()
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect: backedge_count(%loop, %limit)
; expect-not: clobber(%limit, _, _)

define void @callee_writes_this_global() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @other
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @sets_other()
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @callee_may_be_replaced() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @limit
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @replaceable()
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @callee_writes_another_argument() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @limit
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @calls_on(ptr @other, ptr @limit)
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect: backedge_count(%loop, %limit)
; expect-not: clobber(%limit, _, _)

define void @callee_writes_this_argument() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @limit
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @calls_on(ptr @limit, ptr @other)
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @attributes_spare_it() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @limit
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @fills(ptr @other, ptr @limit)
  call void @allocates()
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect: backedge_count(%loop, %limit)
; expect-not: clobber(%limit, _, _)

define void @attributes_allow_it() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @limit
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @fills(ptr @limit, ptr @other)
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @bundle_may_do_anything() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = load i32, ptr @limit
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @sets_other() [ "unknown"() ]
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)
; expect: clobber(%limit, %loop, %body#0)

define void @limit_from_a_call(ptr noalias %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = call i32 @length(ptr %p)
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: invariant(%limit, %loop)
; expect: backedge_count(%loop, %limit)
; expect-not: carried_dependence(%loop, %body#0, %limit, output, unknown)

define void @limit_from_a_call_that_sees_a_change(ptr noalias %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = call i32 @length(ptr %p)
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: invariant(%limit, _)
; expect-not: backedge_count(%loop, _)

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"enum", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
!7 = !{!"pair", !2, i64 0, !2, i64 4}
!8 = !{!7, !2, i64 0}
!9 = !{!7, !2, i64 4}
!10 = !{!"another root"}
!11 = !{!"int", !10, i64 0}
!12 = !{!11, !11, i64 0}
!13 = distinct !{!13, !"domain"}
!14 = distinct !{!14, !13, !"scope"}
!15 = !{!14}
!16 = distinct !{!16, !13, !"scope"}
!17 = !{!16}

declare void @writes_anything()

; The inner loop keeps the value, and the outer one calls what may change it.
define void @kept_in_the_inner_loop_only(ptr %p, i1 %again) {
entry:
  br label %outer
outer:
  call void @writes_anything()
  br label %inner
inner:
  %seen = load i32, ptr %p
  br i1 %again, label %inner, label %latch
latch:
  br i1 %again, label %outer, label %done
done:
  ret void
}
; expect: invariant(%seen, %inner)
; expect-not: invariant(%seen, %outer)
