; Counts by predicate, stride, guard and kind of exit.

declare i1 @again()
declare void @work()

define void @signed_less(i32 %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, (0 smax %n))

define void @signed_less_under_a_guard(i32 %a, i32 %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, %n)

define void @unsigned_less(i32 %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, %n)

define void @down_to_zero(i32 %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %body ]
  %more = icmp sgt i32 %i, 0
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, -1
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, ((-1 * (0 smin %n)) + %n))

define void @not_equal_wraps_round(i8 %a, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 3, %entry ], [ %next, %body ]
  %more = icmp ne i8 %i, 2
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, 255)

define void @odd_stride_meets_everything(i8 %a, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i8 %i, 1
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 3
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, 171)

define void @even_stride_steps_over_for_ever(i8 %a, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i8 %i, 1
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 2
  br label %loop
done:
  ret void
}
; expect-not: backedge_count(%loop, _)
; expect-not: backedge_bound(%loop, _)

define void @at_most_may_never_end(i32 %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ule i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: backedge_count(%loop, _)
; expect-not: backedge_bound(%loop, _)

define void @at_most_must_end(i32 %a, i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ule i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, (1 + %n))

define void @a_loop_that_calls_need_not_end(i32 %a, i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ule i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @work()
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: backedge_count(%loop, _)
; expect-not: backedge_bound(%loop, _)

define void @stride_may_leap_the_end(i8 %a, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 3
  br label %loop
done:
  ret void
}
; expect-not: backedge_count(%loop, _)
; expect-not: backedge_bound(%loop, _)

define void @stride_stops_short_of_the_end(i8 %a, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, 100
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 3
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, 34)

define void @stride_under_a_guard(i8 %a, i8 %n) {
entry:
  %enter = icmp ult i8 %n, 200
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 3
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, ((2 + %n) /u 3))

define void @stride_with_a_flag(i8 %a, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 100, %entry ], [ %next, %body ]
  %more = icmp sge i8 %i, -100
  br i1 %more, label %body, label %done
body:
  %next = add nsw i8 %i, -7
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, 29)

define void @fails_at_once(i32 %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 5, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, 5
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, %a
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, 0)

define void @count_beyond_64_bits(i128 %a, i128 %n) {
entry:
  br label %loop
loop:
  %i = phi i128 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i128 %i, 36893488147419103232
  br i1 %more, label %body, label %done
body:
  %next = add i128 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, 36893488147419103232)

define void @rotated(i32 %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, (-1 + %n))
; expect: exit_value(%next, %loop, %n)

define void @both_must_hold(i32 %n, i32 %m) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %below.n = icmp ult i32 %i, %n
  %below.m = icmp ult i32 %i, %m
  %more = and i1 %below.n, %below.m
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, (%n umin %m))

define void @either_may_hold(i32 %n, i32 %m) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %not.n = icmp ne i32 %i, %n
  %not.m = icmp ne i32 %i, %m
  %more = or i1 %not.n, %not.m
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

define void @switch_exits() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 5
  switch i32 %i, label %loop [ i32 40, label %done
                               i32 15, label %done ]
done:
  ret void
}
; expect: backedge_count(%loop, 3)

define void @early_exit(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  %stay = call i1 @again()
  br i1 %stay, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)
; expect: backedge_bound(%loop, %n)

define void @test_that_some_iterations_skip(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %look = call i1 @again()
  br i1 %look, label %test, label %latch
test:
  %more = icmp ult i32 %i, %n
  br i1 %more, label %latch, label %done
latch:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

define void @shifted_until_equal() {
entry:
  br label %loop
loop:
  %mask = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = shl i32 %mask, 1
  %more = icmp ne i32 %next, 256
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, 7)

define i32 @select_hides_poison() {
entry:
  br label %loop
loop:
  %i = phi i8 [ -128, %entry ], [ %i.next, %latch ]
  %j = phi i8 [ 0, %entry ], [ %j.next, %latch ]
  %x = add nsw i8 %i, -10        ; poison in iterations 0..2, where %a hides it
  %a = icmp ult i8 %j, 3
  %b = icmp slt i8 %x, 127
  %stay = select i1 %a, i1 true, i1 %b
  br i1 %stay, label %latch, label %exit
latch:
  %i.next = add nsw i8 %i, 4
  %j.next = add i8 %j, 1
  %more = icmp ult i8 %j, 20
  br i1 %more, label %loop, label %exit
exit:
  %r = zext i8 %j to i32
  ret i32 %r
}
; expect-not: backedge_count(%loop, _)
; expect: backedge_bound(%loop, 20)

; It would overflow, which is undefined, but a volatile store may end the program first.
define void @volatile_store_may_not_return(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 2
  %more = icmp ne i32 %next, 7
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)
; expect: backedge_bound(%loop, 1073741823)

; The exit test is a recurring bit as well as a comparison.
define i32 @test_feeds_a_phi() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %again = phi i1 [ false, %entry ], [ %c, %loop ]
  %next = add i8 %i, 1
  %w = zext i8 %i to i32
  %c = icmp ult i32 %w, 100
  br i1 %c, label %loop, label %exit
exit:
  ret i32 0
}
; expect: backedge_count(%loop, 100)
; expect-not: backedge_count(%loop, 0)

define i32 @overflow_feeds_a_phi() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 1, %entry ], [ %next, %loop ]
  %last = phi i1 [ false, %entry ], [ %o, %loop ]
  %next = add i8 %i, 1
  %w = zext i8 %i to i16
  %p2 = call {i16, i1} @llvm.sadd.with.overflow.i16(i16 %w, i16 32700)
  %o = extractvalue {i16, i1} %p2, 1
  br i1 %o, label %exit, label %loop
exit:
  %r = zext i8 %i to i32
  ret i32 %r
}
; expect: backedge_count(%loop, 67)
; expect-not: backedge_count(%loop, 0)

; The factor is 1 for an even counter, and this one is odd.
define i32 @stride_depends_on_the_start() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 1, %entry ], [ %next, %loop ]
  %next = add nuw i8 %i, 2
  %w = zext i8 %i to i16
  %top = shl i16 %w, 15
  %odd = lshr i16 %top, 15
  %factor = add nuw i16 %odd, 1
  %v = mul nuw i16 %w, %factor
  %c = icmp ult i16 %v, 100
  br i1 %c, label %loop, label %exit
exit:
  ret i32 0
}
; expect: backedge_count(%loop, 25)
; expect-not: backedge_count(%loop, 49)

; If %n is true, the first test always passes, and the loop takes one backedge.
define i32 @inclusive_test_of_one_bit(i1 %n) {
entry:
  br label %loop
loop:
  %i = phi i1 [ false, %entry ], [ %next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %more, %latch ]
  %c = icmp ule i1 %i, %n
  br i1 %c, label %latch, label %exit
latch:
  %next = add nuw i1 %i, true
  %more = add i32 %k, 1
  %d = icmp ult i32 %k, 1
  br i1 %d, label %loop, label %exit
exit:
  ret i32 %k
}
; expect: backedge_bound(%loop, 1)
; expect-not: backedge_count(%loop, _)
; expect-not: impossible_edge(%loop, %exit)
