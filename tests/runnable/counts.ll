; Counts and forms that few loops have. `main` runs each function on the arguments from -3 to 20.
target datalayout = "e-p:64:64-i64:64"
@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @either_of_two_equal_tests(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %left = icmp ne i32 %i, 9
  %right = icmp ne i32 %next, 10
  %more = or i1 %left, %right
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}
; expect: backedge_count(%loop, 9)

define i32 @either_of_two_other_tests(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %left = icmp ult i32 %i, 9
  %right = icmp ne i32 %next, 13
  %more = or i1 %left, %right
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}
; expect-not: backedge_count(%loop, 9)
; expect-not: addrec_nowrap(%i, nsw)

define i32 @while_equal(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 3
  %more = icmp eq i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}
; expect: backedge_count(%loop, _)

define i32 @switch_stays_on_one_case(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  switch i32 %i, label %done [ i32 1, label %loop ]
done:
  ret i32 %i
}
; expect: backedge_max(%loop, 1)

define i32 @switch_stays_on_two_cases(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %latch ]
  %next = add i32 %i, 1
  switch i32 %i, label %done [ i32 1, label %latch  i32 2, label %latch ]
latch:
  br label %loop
done:
  ret i32 %i
}
; expect-not: backedge_max(%loop, 1)

define i32 @tests_a_bit(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %odd = trunc i32 %i to i1
  br i1 %odd, label %loop, label %done
done:
  ret i32 %i
}
; expect: backedge_count(%loop, _)

define i32 @bitwise_arithmetic(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %odd = or disjoint i32 %i, 1
  %any = or i32 %i, 2
  %flipped = xor i32 %i, -1
  %mixed = xor i32 %i, -2
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %i, i32 %n)
  %sum = extractvalue { i32, i1 } %pair, 0
  %high = shl i32 %i, 25
  %low = ashr i32 %high, 24
  %lower = ashr i32 %high, 26
  %more = icmp ne i32 %i, 20
  br i1 %more, label %loop, label %done
done:
  ret i32 %low
}
; expect: evolution(%odd, %loop, {1,+,2}<%loop>)
; expect: evolution(%flipped, %loop, {-1,+,-2}<%loop>)
; expect: evolution(%sum, %loop, {%n,+,2}<%loop>)
; expect: evolution(%low, %loop, {0,+,4}<%loop>)
; expect-not: evolution(%any, _, _)
; expect-not: evolution(%mixed, _, _)
; expect: value_range(%i, signed, 0, 20)
; expect-not: exit_value(%sum, %loop, (20 * %n))

define i32 @truncation_that_loses_nothing(i32 %n) {
entry:
  %start = sext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [ %start, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %narrow = trunc nsw i64 %i to i32
  %wide = sext i32 %narrow to i64
  %cut = trunc i64 %i to i8
  %wrapped = sext i8 %cut to i64
  %more = icmp slt i64 %i, 300
  br i1 %more, label %loop, label %done
done:
  ret i32 %narrow
}
; expect: evolution(%wide, %loop, {(sext i32 %n to i64),+,1}<%loop>)
; expect-not: evolution(%wrapped, _, _)

define i32 @pointer_that_cannot_wrap(i32 %n) {
entry:
  %cells = alloca [64 x i32]
  %count = and i32 %n, 31
  %end = getelementptr inbounds nuw i32, ptr %cells, i32 %count
  br label %loop
loop:
  %p = phi ptr [ %cells, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds nuw i32, ptr %p, i64 1
  %more = icmp ult ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  ret i32 %count
}
; expect: addrec_nowrap(%p, nuw)

define i32 @meet_in_the_middle(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %up, %body ]
  %j = phi i32 [ %n, %entry ], [ %down, %body ]
  %more = icmp slt i32 %i, %j
  br i1 %more, label %body, label %done
body:
  %up = add nsw i32 %i, 2
  %down = add i32 %j, -1
  br label %loop
done:
  ret i32 %i
}
; expect: backedge_count(%loop, _)

; Here the two can leap past each other and round the end.
define i32 @leap_past_each_other(i32 %n) {
entry:
  %start = trunc i32 %n to i8
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %up, %body ]
  %j = phi i8 [ %start, %entry ], [ %down, %body ]
  %more = icmp ult i8 %i, %j
  br i1 %more, label %body, label %done
body:
  %up = add i8 %i, 2
  %down = add i8 %j, -5
  br label %loop
done:
  %result = zext i8 %i to i32
  ret i32 %result
}
; expect-not: backedge_count(%loop, _)

define i32 @stride_of_unknown_sign(i32 %n, i32 %stride) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, %stride
  %more = icmp slt i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}
; expect: backedge_count(%loop, _)
; expect-not: addrec_nowrap(%i, nuw)

define i32 @inclusive_from_zero(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp sle i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add nsw i32 %i, 3
  store volatile i32 0, ptr @sink
  br label %loop
done:
  ret i32 %i
}
; expect: backedge_count(%loop, _)

define i32 @inclusive_from_anywhere(i32 %n, i32 %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %body ]
  %more = icmp sle i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add nsw i32 %i, 3
  store volatile i32 0, ptr @sink
  br label %loop
done:
  ret i32 %i
}
; expect: backedge_count(%loop, _)

define i32 @quadratic_test(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %next = add i32 %i, 1
  %total = add i32 %sum, %i
  %more = icmp slt i32 %sum, 50
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum
}
; expect: backedge_count(%loop, 11)

define i32 @after_a_whole_nest(i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ %i, %outer ], [ %j.next, %inner ]
  %j.next = add i32 %j, 1
  %end = add i32 %i, 4
  %again = icmp ne i32 %j, %end
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp ne i32 %i, 6
  br i1 %more, label %outer, label %loop
loop:
  %k = phi i32 [ %j, %latch ], [ %k.next, %loop ]
  %k.next = add i32 %k, -1
  %left = icmp ne i32 %k, 0
  br i1 %left, label %loop, label %done
done:
  ret i32 %k
}
; expect: backedge_count(%loop, 10)

@sink = global i32 0

define void @show(i32 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}

define i32 @main() {
entry:
  br label %loop
loop:
  %n = phi i32 [ -3, %entry ], [ %next, %loop ]
  %r0 = call i32 @either_of_two_equal_tests(i32 %n)
  call void @show(i32 %r0)
  %r1 = call i32 @either_of_two_other_tests(i32 %n)
  call void @show(i32 %r1)
  %r2 = call i32 @while_equal(i32 %n)
  call void @show(i32 %r2)
  %r3 = call i32 @switch_stays_on_one_case(i32 %n)
  call void @show(i32 %r3)
  %r4 = call i32 @switch_stays_on_two_cases(i32 %n)
  call void @show(i32 %r4)
  %r5 = call i32 @tests_a_bit(i32 %n)
  call void @show(i32 %r5)
  %r6 = call i32 @bitwise_arithmetic(i32 %n)
  call void @show(i32 %r6)
  %r7 = call i32 @truncation_that_loses_nothing(i32 %n)
  call void @show(i32 %r7)
  %r8 = call i32 @pointer_that_cannot_wrap(i32 %n)
  call void @show(i32 %r8)
  %r9 = call i32 @meet_in_the_middle(i32 %n)
  call void @show(i32 %r9)
  %r10 = call i32 @leap_past_each_other(i32 %n)
  call void @show(i32 %r10)
  %r11 = call i32 @inclusive_from_zero(i32 %n)
  call void @show(i32 %r11)
  %r12 = call i32 @quadratic_test(i32 %n)
  call void @show(i32 %r12)
  %r13 = call i32 @after_a_whole_nest(i32 %n)
  call void @show(i32 %r13)
  %r14 = call i32 @stride_of_unknown_sign(i32 %n, i32 3)
  call void @show(i32 %r14)
  %r15 = call i32 @inclusive_from_anywhere(i32 %n, i32 -2)
  call void @show(i32 %r15)
  %next = add i32 %n, 1
  %more = icmp slt i32 %n, 20
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}
