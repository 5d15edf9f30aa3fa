; Loops that lack just one of the things that a count or a bound needs.
declare void @may_leave() memory(none)
@eight = global [8 x i32] zeroinitializer

; An exit must come before every latch.
define void @one_latch_skips_the_test(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %tested ], [ %next, %untested ]
  %next = add i32 %i, 1
  br i1 %c, label %tested, label %untested
tested:
  %more = icmp ne i32 %next, 9
  br i1 %more, label %loop, label %done
untested:
  br label %loop
done:
  ret void
}
; expect-not: backedge_max(%loop, _)

define void @the_other_latch_skips_it(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %tested ], [ %next, %untested ]
  %next = add i32 %i, 1
  br i1 %c, label %untested, label %tested
tested:
  %more = icmp ne i32 %next, 9
  br i1 %more, label %loop, label %done
untested:
  br label %loop
done:
  ret void
}
; expect-not: backedge_max(%loop, _)

; Neither edge tells the outcome.
define void @guard_goes_there_either_way(i32 %n, i1 %c) {
entry:
  %positive = icmp sgt i32 %n, 0
  br i1 %positive, label %before, label %before
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, (-1 + (1 smax %n)))

; The failing edge gets there too.
define void @guard_can_be_bypassed(i32 %n, i1 %c) {
entry:
  %positive = icmp sgt i32 %n, 0
  br i1 %positive, label %before, label %side
side:
  br i1 %c, label %before, label %done
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, (-1 + (1 smax %n)))

; Both sides rise.
define void @limit_runs_ahead(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ %n, %entry ], [ %j.next, %loop ]
  %j.next = add nsw i32 %j, 2
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %i, %j
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

; Both sides fall.
define void @counter_falls_behind(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ %n, %entry ], [ %j.next, %loop ]
  %j.next = add nsw i32 %j, -1
  %next = add nsw i32 %i, -2
  %more = icmp slt i32 %i, %j
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

; It would come round the end, were the limit fixed.
define void @recedes_from_a_moving_limit(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 5, %entry ], [ %next, %loop ]
  %j = phi i32 [ %n, %entry ], [ %j.next, %loop ]
  %j.next = add i32 %j, 3
  %next = add i32 %i, -1
  %more = icmp ult i32 %i, %j
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

; The same for a counter that is extended.
define void @narrow_counter_and_moving_limit(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ 9, %entry ], [ %j.next, %loop ]
  %j.next = add i64 %j, 3
  %wide = zext i32 %i to i64
  %next = add i32 %i, 4
  %more = icmp ult i64 %wide, %j
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

; Digits count only against a fixed limit.
define void @divided_down_to_a_moving_limit(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %j.next = add i32 %j, 1
  %next = udiv i32 %i, 10
  %more = icmp ugt i32 %i, %j
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

; A loop that a call may end need not meet its limit.
define void @may_step_over_and_leave_by_a_call(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @may_leave()
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

; It need not stay inside its object.
define void @volatile_access_may_be_anywhere(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr @eight, i32 %i
  %x = load volatile i32, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %x, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_max(%loop, 8)

; The test lets zero pass.
define void @clears_bits_for_ever(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %less = add i32 %i, -1
  %next = and i32 %i, %less
  %more = icmp ne i32 %i, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_max(%loop, _)

; Iterations that skip the access may go on past the object.
define void @access_is_sometimes_skipped(ptr %flags) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %flag = load volatile i1, ptr %flags
  br i1 %flag, label %access, label %latch
access:
  %at = getelementptr i32, ptr @eight, i64 %i
  store i32 0, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = load volatile i1, ptr %flags
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_max(%loop, _)

; A base that is read anew can undo the step.
define void @access_has_a_varying_offset(ptr %flags) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %back = load volatile i64, ptr %flags
  %index = add i64 %i, %back
  %at = getelementptr i32, ptr @eight, i64 %index
  store i32 0, ptr %at
  %next = add i64 %i, 1
  %more = load volatile i1, ptr %flags
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_max(%loop, _)

; The edge of a branch on a constant is no exit.
define void @exit_is_never_taken(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %side, label %latch
side:
  br i1 true, label %latch, label %done
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, 7
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, 7)

; A phi of three inputs is no select.
define void @join_of_three(i32 %a, i32 %b, i1 %c) {
entry:
  %greater = icmp sgt i32 %a, %b
  br i1 %greater, label %join, label %else
else:
  br i1 %c, label %join, label %third
third:
  br label %join
join:
  %n = phi i32 [ %a, %entry ], [ %b, %else ], [ 3, %third ]
  br label %loop
loop:
  %i = phi i32 [ 0, %join ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, %n)

; The inputs share a form only up to the last.
define void @join_of_unlike_sums(i32 %a, i1 %c) {
entry:
  %one = add i32 %a, 1
  %two = add i32 %a, 2
  br i1 %c, label %join, label %else
else:
  br label %join
join:
  %n = phi i32 [ %one, %entry ], [ %two, %else ]
  br label %loop
loop:
  %i = phi i32 [ 0, %join ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, %n)
; expect-not: backedge_count(%loop, (1 + %a))

; The start may not fit the mask.
define void @narrow_step_from_a_wide_start(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %sum = add i32 %i, 1
  %next = and i32 %sum, 255
  %more = icmp ne i32 %i, 7
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: addrec(%i, ..)
; expect-not: evolution(%sum, ..)
; expect-not: backedge_count(%loop, _)

; Only a checked sum fails at a fixed distance.
define void @product_overflows(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 5, %entry ], [ %next, %loop ]
  %pair = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %i, i32 3)
  %overflow = extractvalue { i32, i1 } %pair, 1
  %next = add i32 %i, 1
  %more = xor i1 %overflow, true
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)
