; Which loops are parallel, and at what distance the others depend on themselves.
@total = global i32 0
declare void @unknown()
declare float @sine(float) memory(none)
declare void @allocates() memory(inaccessiblemem: readwrite)

define void @in_place(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = add nsw i64 %i, 0
  %to = add nsw i64 %i, 0
  %source = getelementptr inbounds i32, ptr %a, i64 %from
  %target = getelementptr inbounds i32, ptr %a, i64 %to
  %x = load i32, ptr %source
  store i32 1, ptr %target
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect: parallel(%loop)
; expect-not: not_parallel(_, _, _)
; expect-not: carried_dependence(_, _, _, _, _)

define void @forwards(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = add nsw i64 %i, 0
  %to = add nsw i64 %i, 8
  %source = getelementptr inbounds i32, ptr %a, i64 %from
  %target = getelementptr inbounds i32, ptr %a, i64 %to
  %x = load i32, ptr %source
  store i32 1, ptr %target
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: parallel(%loop)
; expect: carried_dependence(%loop, %body#5, %x, flow, 8)
; expect: not_parallel(%loop, dependence, %body#5)
; expect-not: carried_dependence(_, _, _, anti, _)

define void @backwards(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = add nsw i64 %i, 100
  %to = add nsw i64 %i, 0
  %source = getelementptr inbounds i32, ptr %a, i64 %from
  %target = getelementptr inbounds i32, ptr %a, i64 %to
  %x = load i32, ptr %source
  store i32 1, ptr %target
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: parallel(%loop)
; expect: carried_dependence(%loop, %x, %body#5, anti, 100)
; expect-not: carried_dependence(_, _, _, flow, _)

define void @further_than_the_loop_goes(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, 8
  br i1 %more, label %body, label %done
body:
  %from = add nsw i64 %i, 0
  %to = add nsw i64 %i, 8
  %source = getelementptr inbounds i32, ptr %a, i64 %from
  %target = getelementptr inbounds i32, ptr %a, i64 %to
  %x = load i32, ptr %source
  store i32 1, ptr %target
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect: parallel(%loop)
; expect-not: not_parallel(_, _, _)
; expect-not: carried_dependence(_, _, _, _, _)

define void @just_as_far_as_the_loop_goes(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, 9
  br i1 %more, label %body, label %done
body:
  %from = add nsw i64 %i, 0
  %to = add nsw i64 %i, 8
  %source = getelementptr inbounds i32, ptr %a, i64 %from
  %target = getelementptr inbounds i32, ptr %a, i64 %to
  %x = load i32, ptr %source
  store i32 1, ptr %target
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: parallel(%loop)
; expect: carried_dependence(%loop, %body#5, %x, flow, 8)

define void @odd_and_even(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = add nsw i64 %i, 1
  %to = add nsw i64 %i, 0
  %source = getelementptr inbounds i32, ptr %a, i64 %from
  %target = getelementptr inbounds i32, ptr %a, i64 %to
  %x = load i32, ptr %source
  store i32 1, ptr %target
  %next = add nsw i64 %i, 2
  br label %loop
done:
  ret void
}
; expect: parallel(%loop)
; expect-not: not_parallel(_, _, _)
; expect-not: carried_dependence(_, _, _, _, _)
; expect: backedge_bound(%loop, ((1 + (0 smax %n)) /u 2))

define void @interleaved_strides(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %four = shl nsw i64 %i, 2
  %odd = add nsw i64 %four, 1
  %from = add nsw i64 %odd, 0
  %to = shl nsw i64 %i, 1
  %source = getelementptr inbounds i32, ptr %a, i64 %from
  %target = getelementptr inbounds i32, ptr %a, i64 %to
  %x = load i32, ptr %source
  store i32 1, ptr %target
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect: parallel(%loop)
; expect-not: not_parallel(_, _, _)
; expect-not: carried_dependence(_, _, _, _, _)

define void @different_strides(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = add nsw i64 %i, 0
  %to = shl nsw i64 %i, 1
  %source = getelementptr inbounds i32, ptr %a, i64 %from
  %target = getelementptr inbounds i32, ptr %a, i64 %to
  %x = load i32, ptr %source
  store i32 1, ptr %target
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: parallel(%loop)
; expect: carried_dependence(%loop, %body#5, %x, flow, unknown)

define void @one_cell(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = add nsw i64 %i, 0
  %to = add i64 0, 0
  %source = getelementptr inbounds i32, ptr %a, i64 %from
  %target = getelementptr inbounds i32, ptr %a, i64 %to
  %x = load i32, ptr %source
  store i32 1, ptr %target
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: parallel(%loop)
; expect: carried_dependence(%loop, %body#5, %body#5, output, unknown)

define void @two_arguments(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = add nsw i64 %i, 0
  %to = add nsw i64 %i, 0
  %source = getelementptr inbounds i32, ptr %b, i64 %from
  %target = getelementptr inbounds i32, ptr %a, i64 %to
  %x = load i32, ptr %source
  store i32 1, ptr %target
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: parallel(%loop)
; expect: carried_dependence(%loop, %body#5, %x, flow, unknown)
; expect: carried_dependence(%loop, %x, %body#5, anti, unknown)
; expect: not_parallel(%loop, may_alias, %body#5)

define void @restrict(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = add nsw i64 %i, 3
  %to = add nsw i64 %i, 0
  %source = getelementptr inbounds i32, ptr %b, i64 %from
  %target = getelementptr inbounds i32, ptr %a, i64 %to
  %x = load i32, ptr %source
  store i32 1, ptr %target
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect: parallel(%loop)
; expect-not: not_parallel(_, _, _)
; expect-not: carried_dependence(_, _, _, _, _)

define void @upper_half(ptr %a, i32 %count) {
entry:
  %n = zext i32 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = add nsw i64 %i, 0
  %to = add nsw i64 %i, %n
  %source = getelementptr inbounds i32, ptr %a, i64 %from
  %target = getelementptr inbounds i32, ptr %a, i64 %to
  %x = load i32, ptr %source
  store i32 1, ptr %target
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect: parallel(%loop)
; expect-not: not_parallel(_, _, _)
; expect-not: carried_dependence(_, _, _, _, _)

define void @upper_half_overlapping(ptr %a, i32 %count) {
entry:
  %n = zext i32 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = add nsw i64 %i, 1
  %to = add nsw i64 %i, %n
  %source = getelementptr inbounds i32, ptr %a, i64 %from
  %target = getelementptr inbounds i32, ptr %a, i64 %to
  %x = load i32, ptr %source
  store i32 1, ptr %target
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: parallel(%loop)

define void @wide_store(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i64 0, ptr %at
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: parallel(%loop)
; expect: carried_dependence(%loop, %body#1, %body#1, output, 1)

define void @pure_call(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %y = call float @sine(float 1.0)
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect: parallel(%loop)
; expect-not: not_parallel(_, _, _)
; expect-not: carried_dependence(_, _, _, _, _)

define void @unknown_call(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @unknown()
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: parallel(%loop)
; expect: carried_dependence(%loop, %body#0, %body#0, output, unknown)
; expect: not_parallel(%loop, call, %body#0)

define void @allocator(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @allocates()
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect: not_parallel(%loop, call, %body#0)

define void @atomic_sum(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %old = atomicrmw add ptr @total, i32 1 monotonic
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect: not_parallel(%loop, atomic, %old)

define void @volatile_cells(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store volatile i32 0, ptr %at
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect: not_parallel(%loop, volatile, %body#1)

define void @pointer_reloaded(ptr noalias %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %items = load ptr, ptr %a
  %at = getelementptr inbounds i32, ptr %items, i64 %i
  store i32 0, ptr %at
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect: parallel(%loop)
; expect-not: not_parallel(_, _, _)
; expect-not: carried_dependence(_, _, _, _, _)

define void @pointer_of_each_row(ptr noalias %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %row = getelementptr inbounds ptr, ptr %a, i64 %i
  %items = load ptr, ptr %row
  %at = getelementptr inbounds i32, ptr %items, i64 %i
  store i32 0, ptr %at
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: parallel(%loop)

define void @sometimes(ptr %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %test, label %done
test:
  %mask = getelementptr i32, ptr %b, i64 %i
  %m = load i32, ptr %mask
  %set = icmp ne i32 %m, 0
  br i1 %set, label %write, label %body
write:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %at
  br label %body
body:
  %next = add i64 %i, 1
  br label %loop
done:
  ret void
}
; expect: parallel(%loop)
; expect-not: not_parallel(_, _, _)
; expect-not: carried_dependence(_, _, _, _, _)

define void @two_loops_in_one_row(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  br label %first
first:
  %j = phi i64 [ 0, %loop ], [ %j.up, %first ]
  %to = getelementptr [16 x i32], ptr %a, i64 %i, i64 %j
  store i32 0, ptr %to
  %j.up = add i64 %j, 1
  %js = icmp ult i64 %j.up, 16
  br i1 %js, label %first, label %second
second:
  %k = phi i64 [ 0, %first ], [ %k.up, %second ]
  %from = getelementptr [16 x i32], ptr %a, i64 %i, i64 %k
  %x = load i32, ptr %from
  %k.up = add i64 %k, 1
  %ks = icmp ult i64 %k.up, 16
  br i1 %ks, label %second, label %body
body:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 9
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: parallel(%loop)

define void @into_the_next_row(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  br label %first
first:
  %j = phi i64 [ 0, %loop ], [ %j.up, %first ]
  %to = getelementptr [16 x i32], ptr %a, i64 %i, i64 %j
  store i32 0, ptr %to
  %j.up = add i64 %j, 1
  %js = icmp ult i64 %j.up, 16
  br i1 %js, label %first, label %second
second:
  %k = phi i64 [ 0, %first ], [ %k.up, %second ]
  %from = getelementptr [16 x i32], ptr %a, i64 %i, i64 %k
  %x = load i32, ptr %from
  %k.up = add i64 %k, 1
  %ks = icmp ult i64 %k.up, 17
  br i1 %ks, label %second, label %body
body:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 9
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: parallel(%loop)
; expect: carried_dependence(%loop, %x, %first#2, anti, 1)

; The shift bounds the loop, and yet 4 * %n may wrap to 4.
define void @upper_half_wraps(ptr %a, i64 %n, i32 %bits) {
entry:
  %b = getelementptr i32, ptr %a, i64 %n
  %go = icmp ne i64 %n, 0
  br i1 %go, label %loop, label %out
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  %x = phi i32 [%bits, %entry], [%x1, %latch]
  %p = getelementptr i32, ptr %a, i64 %i
  %q = getelementptr i32, ptr %b, i64 %i
  %v = load i32, ptr %p
  store i32 %v, ptr %q
  %x1 = lshr i32 %x, 1
  %more = icmp ne i32 %x1, 0
  br i1 %more, label %latch, label %out
latch:
  %i1 = add i64 %i, 1
  %c = icmp ne i64 %i1, %n
  br i1 %c, label %loop, label %out
out:
  ret void
}
; expect-not: parallel(%loop)
