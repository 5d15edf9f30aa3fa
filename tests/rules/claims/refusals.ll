; Where `assert-claims` can put no check.
declare void @loopdl.check(i1, ptr)
declare void @may_throw()
declare i32 @personality(...)

define void @has_checks_already() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @loopdl.check(i1 true, ptr null)
  %next = add i32 %i, 1
  br label %loop
}
; expect-not: claim_check(%loop, _, _, _, _, _, _)

define void @latch_is_an_invoke() personality ptr @personality {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, 9
  br i1 %more, label %latch, label %done
latch:
  invoke void @may_throw() to label %loop unwind label %handler
handler:
  %pad = landingpad i32 cleanup
  ret void
done:
  ret void
}
; expect: claim_refused(%latch, _, _, no branch or switch decides the edge)
; expect-not: backedge_count(%loop, 9)

define void @limit_is_read_after_a_side_exit(ptr %limit) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %full = icmp eq i32 %i, 100
  br i1 %full, label %done, label %latch
latch:
  %n = load i32, ptr %limit
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: claim_refused(%loop, _, _, it reads an invariant that is computed only later)
; expect-not: value_range(%next, signed, 1, 101)
