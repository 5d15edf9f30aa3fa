; What linkage, attributes and metadata guarantee.
@own = internal global i32 7, align 8
@zeros = internal global [4 x i32] zeroinitializer
@replaceable = weak global i32 7
@placed = global i32 7, section "table"
@stored = internal global i32 7
@holder = global ptr @stored

declare void @copies(ptr writeonly captures(none), ptr readonly) memory(argmem: readwrite)

define internal i32 @helper(i32 range(i32 1, 5) %n, ptr align 4 dereferenceable(12) %p) {
  ret i32 %n
}
; expect: exact_definition(@helper)
; expect: local_uses(@helper, 3)
; expect: declared_range(%n, 1, 4)
; expect: aligned(%p, 4)
; expect: dereferenceable(%p, 12)

define linkonce_odr void @merged() {
  ret void
}
; expect-not: exact_definition(@merged)

define void @calls(ptr %p) {
  %plain = call i32 @helper(i32 1, ptr %p)
  %mistyped = call i32 @helper(i64 1)
  %bundled = call i32 @helper(i32 1, ptr %p) [ "deopt"() ]
  call void @copies(ptr %p, ptr %p)
  ret void
}
; expect: direct_call(%plain, @helper)
; expect-not: direct_call(%mistyped, _)
; expect-not: direct_call(%bundled, _)
; expect-not: local_uses(@calls, _)
; expect: never_touches(@copies, write, other)
; expect: never_touches(@copies, read, hidden)
; expect-not: never_touches(@copies, _, arguments)
; expect: parameter_attribute(@copies, 0, nocapture)
; expect: parameter_attribute(@copies, 0, writeonly)
; expect: parameter_attribute(@copies, 1, readonly)
; expect-not: parameter_attribute(@copies, 1, nocapture)

define void @objects(i32 %n) {
  %fixed = alloca i16, i32 3
  %varying = alloca i16, i32 %n
  %a = load i32, ptr @own, align 2, !range !0
  %b = load i32, ptr getelementptr (i8, ptr @zeros, i64 4), !invariant.load !1
  %c = load i32, ptr @replaceable
  %d = load i32, ptr @placed
  %e = load i32, ptr @stored
  ret void
}
; expect: object_size(%fixed, 6)
; expect-not: object_size(%varying, _)
; expect: object_size(@zeros, 16)
; expect-not: object_size(@replaceable, _)
; expect-not: object_size(@placed, _)
; expect: initial_value(@own, 7)
; expect: initial_value(@zeros, 0)
; expect-not: initial_value(@replaceable, _)
; expect: local_uses(@zeros, 1)
; expect-not: local_uses(@stored, _)
; expect: aligned(@own, 8)
; expect: access_alignment(%a, 2)
; expect: declared_range(%a, -2, 9)
; expect: invariant_load(%b)
; expect-not: invariant_load(%a)
; expect-not: value_range(%a, signed, -2, 9)

define void @metadata(ptr %p) {
  call void @llvm.experimental.noalias.scope.decl(metadata !8)
  %field = load i32, ptr %p, !tbaa !5, !alias.scope !8
  %other = load i32, ptr %p, !noalias !8
  ret void
}
; expect: alias_type(%field, point+4)
; expect: alias_type_parent(point+4, int)
; expect: alias_type_parent(int, root)
; expect-not: alias_type_parent(root, _)
; expect-not: alias_type(%other, _)
; expect: alias_scope(%field, _, _)
; expect-not: alias_scope(%other, _, _)
; expect: outside_scope(%other, _, _)
; expect: declares_scope(_, _)

!0 = !{i32 -2, i32 10}
!1 = !{}
!2 = !{!"root"}
!3 = !{!"int", !2, i64 0}
!4 = !{!"point", !3, i64 0, !3, i64 4}
!5 = !{!4, !3, i64 4}
!6 = distinct !{!6}
!7 = distinct !{!7, !6}
!8 = !{!7}
