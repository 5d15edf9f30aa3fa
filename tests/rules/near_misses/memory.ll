; Loops that lack just one of the things that an invariant or a parallel loop needs.
@fixed = constant i32 1
@handed_out = internal global i32 0
@handle = global ptr @fixed
declare void @unknown()

; Each such read is its own.
define void @volatile_read_of_a_constant(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load volatile i32, ptr @fixed
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: invariant(%seen, _)

; Another thread may write.
define void @atomic_read_with_no_writer_in_sight(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load atomic i32, ptr %p seq_cst, align 4
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: invariant(%seen, _)

; A pointer from memory may then name the variable.
define void @address_is_stored(i32 %n) {
entry:
  store ptr @handed_out, ptr @handle
  %q = load volatile ptr, ptr @handle
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load i32, ptr @handed_out
  store i32 %i, ptr %q
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: invariant(%seen, _)

; A `byval` argument is the callee's own, whatever `readonly` says of the caller's.
define void @copy_is_written(i32 %n, ptr noalias readonly byval(i32) %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load i32, ptr %p
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: invariant(%seen, _)

; `char` lies above `int`, whichever of the two writes.
define void @general_type_writes(i32 %n, ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load i32, ptr %p, !tbaa !3
  store i8 0, ptr %q, !tbaa !4
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: invariant(%seen, _)

; The same the other way round.
define void @general_type_reads(i32 %n, ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load i8, ptr %p, !tbaa !4
  store i32 %i, ptr %q, !tbaa !3
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: invariant(%seen, _)

; They are apart within an iteration only.
define void @fields_of_a_moving_base(i32 %n, ptr noalias %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %base = load volatile ptr, ptr %p
  %second = getelementptr i8, ptr %base, i64 4
  %seen = load i32, ptr %second
  store i32 %seen, ptr %base
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: carried_dependence(%loop, %loop#4, %seen, flow, unknown)

; It may let other writes be seen.
define void @atomic_read_of_its_own_cell(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  %seen = load atomic i32, ptr %at acquire, align 4
  store i32 %seen, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: parallel(%loop)
; expect: carried_dependence(%loop, _, _, _, unknown)

define internal void @two_calls_down() {
  call void @unknown()
  ret void
}
define internal void @one_call_down() {
  call void @two_calls_down()
  ret void
}
; Its body hides no write.
define void @callee_calls_the_unknown(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load i32, ptr %p
  call void @one_call_down()
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: invariant(%seen, _)
; expect: not_parallel(%loop, call, _)

; The limit is read by the inner loop, so its count means nothing to the outer one's counter.
define void @steps_by_a_count_that_reads_memory(ptr %limit, ptr noalias %out) {
entry:
  br label %outer
outer:
  %k = phi i32 [ 0, %entry ], [ %j, %latch ]
  br label %loop
loop:
  %j = phi i32 [ %k, %outer ], [ %j.next, %loop ]
  %i = phi i32 [ 0, %outer ], [ %next, %loop ]
  %j.next = add i32 %j, 1
  %next = add i32 %i, 1
  %n = load i32, ptr %limit
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %latch
latch:
  store i32 %k, ptr %limit
  br label %outer
}
; expect-not: addrec(%k, ..)

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0}
!4 = !{!1, !1, i64 0}
